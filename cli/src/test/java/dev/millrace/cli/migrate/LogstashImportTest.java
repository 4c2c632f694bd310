package dev.millrace.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogstashImportTest {
    private static final String SOURCE = "logstash-t-source";
    private static final String SINK = "logstash-t-sink";
    private static final String ALL = "statement => 'SELECT * FROM t'";
    private static final String OUTPUT = "elasticsearch { index => books document_id => '%{id}' }";

    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            [a] == 1                       | {"a": 1}              | {"a": "1"}
            [a] != "x"                     | {}                    | {"a": "x"}
            [a] >= 1.5                     | {"a": 2}              | {"a": null}
            [a]                            | {"a": 0}              | {"a": false}
            ![a][b]                        | {"a": "text"}         | {"a": {"b": 1}}
            [a][1] == "y"                  | {"a": ["x", "y"]}     | {"a": ["y"]}
            [a] =~ /^b\\/$/                | {"a": "a\\nb/"}       | {"a": 5}
            [a] !~ "b"                     | {"a": null}           | {"a": "abc"}
            "b" in [a]                     | {"a": "abc"}          | {"a": ["abc"]}
            [a] not in [1, "x"]            | {"a": 2}              | {"a": "x"}
            [a] == '") or true or ("'      | {"a": "\\") or true or (\\""} | {"a": ""}
            [a] or [b] and [c]             | {"a": 1}              | {"b": 1}
            !([a] or [b]) and [c]          | {"c": 1}              | {"b": 1, "c": 1}
            [a] xor [b]                    | {"a": 1}              | {"a": 1, "b": 1}
            [a] nand [b]                   | {"a": 1}              | {"a": 1, "b": 1}
            """)
    void conditionsHoldAsInLogstash(String condition, String meets, String fails) throws IOException {
        Imported imported = logstash(ALL, "if %s { mutate { add_tag => yes } }".formatted(condition), OUTPUT);
        assertThat(document(imported, meets)).containsKey("tags");
        assertThat(document(imported, fails)).doesNotContainKey("tags");
    }

    @Test
    void aConditionIsTestedOnceAndTextStaysText() throws IOException {
        String filters = """
                if [a] { mutate { remove_field => a } mutate { add_field => { "b.c" => "it's \\"x\\" \\\\n" } } }
                else { mutate { add_tag => never } }""";
        assertThat(document(logstash(ALL, filters, OUTPUT), "{\"a\": 1}"))
                .containsEntry("b.c", "it's \\\"x\\\" \\\\n")
                .doesNotContainKeys("a", "tags");
        assertThat(document(logstash(ALL, filters, OUTPUT, "--support-escapes"), "{\"a\": 1}"))
                .containsEntry("b.c", "it's \"x\" \\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            dd/MMM/YYYY:HH:mm:ss Z      | 6/May/2024:07:08:09 +0800     | 2024-05-05T23:08:09.000Z
            yyyy-MM-dd'T'HH:mm:ss.SSSZZ | 2024-05-06T07:08:09.5+08:00   | 2024-05-05T23:08:09.500Z
            yyyyMMddHHmm                | 202405060708                  | 2024-05-06T07:08:00.000Z
            MMM d, yyyy HH:mm ZZZ       | May 6, 2024 07:08 Asia/Tokyo  | 2024-05-05T22:08:00.000Z
            UNIX_MS                     | 1500                          | 1970-01-01T00:00:01.500Z
            """)
    void datesAreReadByJodasPatterns(String pattern, String text, String instant) throws IOException {
        Imported imported = logstash(ALL, "date { match => [\"a\", \"%s\"] }".formatted(pattern), OUTPUT);
        assertThat(document(imported, "{\"a\": \"%s\"}".formatted(text))).containsEntry("@timestamp", instant);
        assertThat(document(imported, "{\"a\": \"soon\"}").get("tags")).hasToString("[_dateparsefailure]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT * FROM t WHERE u > :sql_last_value AND u < NOW() LIMIT 9;   | u | SELECT * FROM t WHERE u > :sql_last_value
            SELECT u FROM t WHERE u >= :sql_last_value AND shown < NOW()       | u | SELECT u FROM t WHERE u >= :sql_last_value AND shown < NOW()
            SELECT * FROM t WHERE u > :sql_last_value AND a = ' LIMIT 1'       | u | SELECT * FROM t WHERE u > :sql_last_value AND a = ' LIMIT 1'
            SELECT * FROM t WHERE u > :sql_last_value /* ; LIMIT 1 */ LIMIT 9; # it's | u | SELECT * FROM t WHERE u > :sql_last_value /* ; LIMIT 1 */
            SELECT /*!40001 SQL_NO_CACHE */ * FROM t WHERE u > :sql_last_value | u | SELECT /*!40001 SQL_NO_CACHE */ * FROM t WHERE u > :sql_last_value
            SELECT id FROM t WHERE u > :sql_last_value | millrace_untracked | ( SELECT id FROM t WHERE u > '1970-01-01 00:00:00' )
            SELECT id FROM t LIMIT 9                   | millrace_untracked | ( SELECT id FROM t LIMIT 9 )
            SELECT id FROM t LIMIT :size OFFSET :offset | millrace_untracked | ( SELECT id FROM t )
            """)
    void statementsBecomeFitToPoll(String statement, String tracked, String polled) {
        Map<String, String> source =
                logstash("statement => \"" + statement + "\"", "", OUTPUT).settings(SOURCE);
        assertThat(source).containsEntry("tracking.column", tracked).containsEntry("sweep.enabled", "false");
        assertThat(source.get("statement").replace('\n', ' ').replaceAll("SELECT every_row.*? FROM | AS every_row", ""))
                .isEqualTo(polled);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            timestamp | +08:00           | --- 2024-05-06 07:08:09.500000000 Z                               | 2024-05-06 07:08:09
            timestamp | America/New_York | --- !ruby/object:DateTime '2024-05-06 15:08:09.000000000 +08:00' | 2024-05-06 03:08:09
            numeric   | UTC              | --- !ruby/object:BigDecimal '0:0.17e10'                          | 1700000000
            """)
    void resumesNoLaterThanLogstashStopped(String type, String zone, String saved, String cursor) throws IOException {
        Files.writeString(home.resolve("last"), saved + "\n...\n");
        String input = """
                statement => 'SELECT * FROM t WHERE u > :sql_last_value' use_column_value => true tracking_column => u
                tracking_column_type => %s jdbc_default_timezone => '%s' last_run_metadata_path => last""".formatted(type, zone);
        assertThat(logstash(input, "", OUTPUT, "--resume")
                        .files()
                        .get(SOURCE)
                        .at("/initial_offsets/0/offset/cursor")
                        .asText())
                .isEqualTo(cursor);
        assertThat(logstash(input + " clean_run => true", "", OUTPUT, "--resume")
                        .files()
                        .get(SOURCE)
                        .has("initial_offsets"))
                .isFalse();
    }

    @Test
    void noPassRenewsTheTimeOfARead() {
        String byId =
                "statement => 'SELECT * FROM t WHERE id > :sql_last_value' use_column_value => true tracking_column => id";
        assertThat(logstash(byId, "", OUTPUT).settings(SOURCE)).containsEntry("pass.interval.ms", "0");
        assertThat(logstash(byId, "date { match => [at, UNIX] }", OUTPUT).settings(SOURCE))
                .doesNotContainKey("pass.interval.ms");
    }

    @Test
    void theKeyIsTracedThroughTheFilters() {
        String filters = "mutate { rename => { sku => code } add_field => { '[@metadata][id]' => '%{shop}/%{code}' } }";
        assertThat(logstash(ALL, filters, "elasticsearch { index => books document_id => '%{[@metadata][id]}' }")
                        .settings(SOURCE))
                .containsEntry("statement.key.columns", "shop,sku");
    }

    @Test
    void documentsGoOnlyWhereLogstashDeletedThem() {
        assertThat(logstash(ALL, "if [a] { drop {} }", OUTPUT).settings(SINK)).containsEntry("keep.deleted", "true");
        Imported byField = logstash(
                ALL,
                "if [gone] { mutate { add_field => { '[@metadata][do]' => delete } } }"
                        + " else { mutate { add_field => { '[@metadata][do]' => index } } }",
                OUTPUT.replace("index =>", "action => '%{[@metadata][do]}' index =>"));
        assertThat(byField.settings(SINK)).doesNotContainKey("keep.deleted");
        assertThat(byField.through(SINK, record(Map.of("id", 1, "gone", true))).value())
                .isNull();
        assertThat(byField.through(SINK, record(Map.of("id", 1))).value())
                .asString()
                .contains("id=1")
                .doesNotContain("@metadata");
    }

    @Test
    void aRefusedScheduleLeavesTheOtherSettingsAlone() {
        Map<String, String> accepted =
                logstash(ALL + " schedule => '* * * * *'", "", OUTPUT).settings(SOURCE);
        accepted.remove("poll.schedule");
        Imported refused = logstash(ALL + " schedule => 'now and then'", "", OUTPUT);
        assertThat(refused.notes("not_carried")).singleElement().asString().startsWith("jdbc schedule: ");
        assertThat(refused.settings(SOURCE)).isEqualTo(accepted);
    }

    @Test
    void twoInputsThatDeleteTheSameDocumentsAreReported() {
        String journal = """
                jdbc { jdbc_connection_string => 'jdbc:mysql://db/shop' jdbc_user => me statement => 'SELECT * FROM %s' }""";
        Imported imported = Imported.ofText(
                home,
                "logstash.conf",
                "input { %s %s } output { %s }"
                        .formatted(
                                journal.formatted("a"),
                                journal.formatted("b"),
                                OUTPUT.replace("index =>", "action => '%{action}' index =>")));
        assertThat(imported.notes("not_carried")).singleElement().asString().contains("another input wrote");
    }

    @Test
    void childrenKeepTheirJoinField() {
        String output = OUTPUT.replace("index =>", "join_field => kin parent => '%{post}' index =>");
        assertThat(logstash(ALL + " add_field => { kin => comment }", "", output)
                        .settings(SINK))
                .containsEntry("join.field", "kin")
                .containsEntry("join.name", "comment")
                .containsEntry("join.parent", "${row.post}");
    }

    @Test
    void connectionsKeepTheirSecretsOutOfTheReport() {
        Imported imported = logstash(
                ALL + " jdbc_password => '${DB_SECRET}'",
                "",
                OUTPUT.replace(
                        "index =>", "hosts => ['a', 'https://me:hunter%402@b:443/es/'] proxy => 'hunter3' index =>"));
        assertThat(imported.settings(SOURCE)).containsEntry("database.password", "${env:DB_SECRET}");
        assertThat(imported.settings(SINK))
                .containsEntry("connection.url", "http://a:9200,https://b:443/es")
                .containsEntry("connection.password", "hunter@2");
        assertThat(imported.run().expect(1).out())
                .contains("elasticsearch proxy")
                .doesNotContain("hunter");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ruby { code => 'x' }                         |                                            | ruby
            mutate { rename => { '%{a}' => b } }         |                                            | mutate rename
            mutate { gsub => [a, '(', ''] }              |                                            | mutate gsub
            mutate { shuffle => a }                      |                                            | mutate shuffle
            date { match => [a, 'MMM dd'] }              |                                            | date
            if [a] =~ /(?=x)/ { drop {} }                |                                            | drop
                                                         | kafka { }                                  | kafka
                                                         | elasticsearch { index => copy }            | elasticsearch
                                                         | elasticsearch { index => '%{a}' }          | elasticsearch
                                                         | elasticsearch { index => b script => 'x' } | elasticsearch
                                                         | elasticsearch { index => b action => update document_id => '%{id}' } | elasticsearch
                                                         | elasticsearch { index => b action => delete document_id => '%{id}' } | elasticsearch
            """)
    void saysWhatItCannotCarryOver(String filter, String output, String setting) {
        Imported imported = logstash(ALL, filter == null ? "" : filter, OUTPUT + (output == null ? "" : output));
        imported.run().expect(1);
        assertThat(imported.notes("not_carried")).singleElement().asString().startsWith(setting + ": ");
    }

    @Test
    void withTheBinlogAStatementBecomesADocument() {
        String input = """
        statement => 'SELECT * FROM t WHERE shelf = :shelf AND (u > :sql_last_value AND u < NOW()) ORDER BY u LIMIT 9;'
        parameters => { shelf => "a'b" } schedule => '* * * * *'""";
        String filters = "mutate { copy => { id => '[@metadata][_id]' } remove_field => id } if [hidden] { drop {} }";
        Imported imported = logstash(
                input, filters, "elasticsearch { index => books document_id => 'b-%{[@metadata][_id]}' }", "--binlog");

        imported.run().expect(0);
        assertThat(imported.settings(SOURCE))
                .containsEntry("connector.class", "dev.millrace.source.MySqlSourceConnector")
                .containsEntry("documents.t.sql", "SELECT * FROM t WHERE shelf = 'a''b'")
                .containsEntry("documents.t.database", "shop")
                .containsEntry("documents.t.key", "id")
                .doesNotContainKeys("sweep.enabled", "poll.schedule");
        assertThat(imported.settings(SINK))
                .containsEntry("id", "b-${key}")
                .doesNotContainKeys("keep.deleted", "transforms.filters.key");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        SELECT * FROM t WHERE ends > NOW()         |                              | reads the clock
        SELECT * FROM t ORDER BY sold LIMIT 10     |                              | Its LIMIT chooses
        SELECT * FROM t WHERE u = :sql_last_value  |                              | otherwise than as a lower bound
        SELECT * FROM t                            | mutate { lowercase => [id] } | A filter changes
        """)
    void withTheBinlogSomePipelinesAreNotCarriedOver(String statement, String filter, String reason) {
        Imported imported =
                logstash("statement => '" + statement + "'", filter == null ? "" : filter, OUTPUT, "--binlog");
        assertThat(imported.files()).isEmpty();
        assertThat(imported.notes("not_carried")).anyMatch(note -> note.contains(reason));
    }

    private Imported logstash(String input, String filters, String outputs, Object... options) {
        String text = """
                input { jdbc { jdbc_connection_string => 'jdbc:mysql://db/shop' jdbc_user => me %s } }
                filter { %s }
                output { %s }""".formatted(input, filters, outputs);
        return Imported.ofText(home, "logstash.conf", text, options).assertValid();
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Object> document(Imported imported, String json) throws IOException {
        Map<String, Object> row = Json.MAPPER.readValue(json, Map.class);
        row.put("id", 1);
        return (Map<String, Object>) imported.through(SINK, record(row)).value();
    }

    private static SinkRecord record(Map<String, Object> row) {
        return new SinkRecord("topic", 0, null, "key", null, row, 0);
    }
}
