package dev.millrace.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Database.Kind;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Stack;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** {@code PUT /connector-plugins/.../config/validate} reports every problem, each on its setting. */
class ValidationIT {
    private final Stack stack = SharedStack.get();

    @OnEachDatabase
    void reportsServerGrantsAndTablesAtOnce(Kind kind) {
        try (Database database = Database.start(kind, "--binlog-format=STATEMENT")) {
            database.run("""
                    CREATE DATABASE shop;
                    CREATE TABLE shop.keyless (a INT);
                    REVOKE REPLICATION SLAVE ON *.* FROM sync
                    """);
            Map<String, String> problems =
                    problems(Project.exampleSource(database, "shop", "shop\\.keyless,shop\\.misspelt"));

            assertThat(problems).containsOnlyKeys("database.hostname", "database.user", "table.include.list");
            assertThat(problems.get("database.hostname")).contains("binlog_format", "ROW");
            assertThat(problems.get("database.user")).contains("GRANT REPLICATION SLAVE ON *.* TO `sync`@`%`");
            assertThat(problems.get("table.include.list")).contains("misspelt", "shop.keyless", "message.key.columns");
        }
    }

    @Test
    void reportsAWrongPasswordBesideMalformedSettingsWithoutRepeatingIt() {
        Map<String, String> settings = Project.exampleSource(stack.database(), "shop", "shop\\..*");
        settings.putAll(
                Map.of("database.password", "not-the-password", "snapshot.mode", "sometimes", "reread.keys", "7"));
        Map<String, String> problems = problems(settings);

        assertThat(problems).containsOnlyKeys("database.password", "snapshot.mode", "reread.keys");
        assertThat(problems.toString()).doesNotContain("not-the-password");
    }

    @Test
    void reportsServersThatCannotBeReached() {
        try (Proxy down = Proxy.to(stack.database().port())) {
            down.refuse();
            Map<String, String> source = Project.exampleSource(stack.database(), "shop", "shop\\..*");
            source.put("database.port", String.valueOf(down.port()));
            Map<String, String> sink = Project.exampleSink(stack.search(), "shop\\..*");
            sink.put("connection.url", "http://" + stack.search().host() + ":" + down.port());

            assertThat(problems(source)).containsOnlyKeys("database.hostname");
            assertThat(problems(sink)).containsOnlyKeys("connection.url");
        }
    }

    private Map<String, String> problems(Map<String, String> settings) {
        settings.put("name", "validated");
        String path = "/connector-plugins/" + settings.get("connector.class") + "/config/validate";
        JsonNode reply = stack.worker().request("PUT", path, Json.write(settings));
        assertThat(reply.has("configs")).as("a report in %s", reply).isTrue();
        Map<String, String> problems = new TreeMap<>();
        for (JsonNode setting : reply.path("configs")) {
            for (JsonNode error : setting.at("/value/errors")) {
                problems.merge(setting.at("/value/name").asText(), error.asText(), String::concat);
            }
        }
        return problems;
    }
}
