package dev.millrace.acceptance;

import static dev.millrace.acceptance.RecordPattern.CREATED;
import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Broker;
import dev.millrace.testbed.Jvm;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Topics;
import dev.millrace.testbed.Worker;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Workers other than the shared one. Like it, they have {@code plugin.discovery=service_load}. */
class WorkersIT {
    @Test
    void writesEachChangeOnceAcrossAKillIfExactlyOnceIsEnabled() {
        Stack shared = SharedStack.get();
        Map<String, String> settings = Map.of("exactly.once.source.support", "enabled");
        try (Worker worker = Worker.start(shared.broker(), Project.plugins(), Jvm.LIGHT, settings);
                Pipeline pipeline = new Pipeline(shared.with(worker), "exactly_once")) {
            pipeline.source().set("exactly.once.support", "required");
            // The SLEEP waits for nothing. It sets the rate of writes.
            pipeline.sql("""
                    CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY);
                    CREATE TABLE finish (id INT PRIMARY KEY);
                    DELIMITER //
                    CREATE PROCEDURE fill() WHILE NOT EXISTS (SELECT * FROM finish) DO
                      INSERT INTO t VALUES (), (), (), (), ();
                      DO SLEEP(0.02);
                    END WHILE//
                    """);
            pipeline.start();
            pipeline.mirror("t");

            pipeline.meanwhile("CALL fill()");
            try {
                pipeline.awaitDocuments("t", 500);
                worker.kill();
            } finally {
                pipeline.sql("INSERT INTO finish VALUES (1)");
            }
            worker.restart();
            pipeline.mirror("t");
            int rows = Integer.parseInt(shared.database().value("SELECT COUNT(*) FROM " + pipeline.name() + ".t"));
            pipeline.expectRecords("t", rows, CREATED);
            assertThat(worker.log()).contains("in mode EXACTLY_ONCE");
        }
    }

    @Test
    void aFrozenWorkerGoesOnAfterItsSuccessorHasComeAndGone() {
        Stack shared = SharedStack.get();
        Map<String, String> group =
                Map.of("group.id", "frozen", "session.timeout.ms", "6000", "heartbeat.interval.ms", "1000");
        try (Worker first = Worker.start(shared.broker(), Project.plugins(), Jvm.LIGHT, group);
                Pipeline pipeline = new Pipeline(shared, "frozen")) {
            Pipeline.Side source = pipeline.source();
            pipeline.sql("CREATE TABLE t (id INT PRIMARY KEY, a INT); INSERT INTO t VALUES (1, 1), (2, 2)");
            first.connector(source.connector().name()).start(source.settings());
            pipeline.sink().connector().start(pipeline.sink().settings());
            pipeline.mirror("t");

            assertThat(first.log()).contains("in mode AT_LEAST_ONCE", "after a stall of 4000 ms");
            first.freeze();
            try (Worker second = Worker.start(shared.broker(), Project.plugins(), Jvm.LIGHT, group)) {
                pipeline.sql("UPDATE t SET a = 3");
                pipeline.mirror("t");
                second.kill();
            } finally {
                first.thaw();
            }
            pipeline.sql("UPDATE t SET a = 4 WHERE id = 1; DELETE FROM t WHERE id = 2");

            pipeline.mirror("t");
        }
    }

    @Test
    void theZipRunsOnTheOldestSupportedKafkaWithTheAclsOfTheManual(@TempDir Path folder) {
        Stack shared = SharedStack.get();
        try (Broker broker = Broker.startWithAcls(Broker.OLDEST);
                Worker worker = Installation.start(broker, folder);
                Pipeline pipeline =
                        new Pipeline(new Stack(shared.database(), shared.search(), broker, worker), "old")) {
            assertThat(worker.request("GET", "/").path("version").asText()).isEqualTo(Broker.OLDEST);
            assertThat(worker.request("GET", "/connector-plugins").findValuesAsText("class"))
                    .contains(Installation.DEBEZIUM);
            assertThat(pluginsOf(worker)).isNotEmpty().containsExactlyInAnyOrder(pluginsOf(shared.worker()));

            logInWithFewestRights(pipeline);
            pipeline.sql("CREATE TABLE t (id INT PRIMARY KEY, a INT); INSERT INTO t VALUES (1, 1), (2, 2)");
            pipeline.start();
            pipeline.mirror("t");
            assertThat(worker.log()).contains("in mode AT_LEAST_ONCE");
            pipeline.sql("TRUNCATE t; INSERT INTO t VALUES (3, 3), (4, 4); DELETE FROM t WHERE id = 3");
            pipeline.mirror("t");
            shared.search().request("DELETE", "/" + pipeline.index("t") + "/_doc/4");
            new CasePlayer(pipeline).millrace("0", "repair");
            pipeline.mirror("t");
            // The topic's limit of 8 MiB counts compressed bytes.
            pipeline.sql(
                    "CREATE TABLE big (id INT PRIMARY KEY, a LONGTEXT); INSERT INTO big VALUES (1, REPEAT('a word ', 1300000))");
            pipeline.awaitDocuments("big", 1);
            assertThat(worker.log()).contains("SASL_PLAINTEXT").doesNotContain("AuthorizationException");
        }
    }

    private static void logInWithFewestRights(Pipeline pipeline) {
        Broker broker = pipeline.stack().broker();
        String prefix = pipeline.source().settings().get("topic.prefix");
        String group = "connect-" + pipeline.sink().connector().name();
        try (Topics topics = new Topics(broker)) {
            topics.allow("source", TOPIC, prefix + ".", CREATE, WRITE, DESCRIBE_CONFIGS);
            topics.allow("source", TOPIC, "__millrace-heartbeat." + prefix, CREATE, WRITE);
            topics.allow("source", GROUP, group, DESCRIBE);
            topics.allow("sink", TOPIC, prefix + ".", READ, DESCRIBE_CONFIGS);
            topics.allow("sink", GROUP, group, READ);
        }
        broker.loginOf("source").forEach((name, value) -> {
            pipeline.source().set("producer.override." + name, value);
            pipeline.source().set("admin.override." + name, value);
        });
        broker.loginOf("sink").forEach((name, value) -> pipeline.sink().set("consumer.override." + name, value));
    }

    private static String[] pluginsOf(Worker worker) {
        return worker.request("GET", "/connector-plugins?connectorsOnly=false")
                .valueStream()
                .map(plugin -> plugin.path("class").asText())
                .filter(name -> name.startsWith("dev.millrace."))
                .toArray(String[]::new);
    }
}
