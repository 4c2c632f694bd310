package dev.millrace.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Topics;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ordinary events that must neither empty an index nor freeze it, on a real worker and broker. */
class OperatorSlipsIT {
    private static final String ROWS = """
            CREATE TABLE t (id INT PRIMARY KEY, a INT, seen VARCHAR(30));
            INSERT INTO t WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)
            SELECT i, 0, NULL FROM n
            """;

    private final Stack stack = SharedStack.withoutStrayPasses();

    @ParameterizedTest
    @ValueSource(strings = {"source", "sink"})
    void aRowThatATransformFailsOnKeepsItsDocument(String where) {
        try (Pipeline pipeline = loaded("failing_" + where)) {
            pipeline.stop();
            (where.equals("source") ? pipeline.source() : pipeline.sink())
                    .settings()
                    .putAll(Map.of(
                            "errors.tolerance", "all",
                            "transforms", "date",
                            "transforms.date.type", "dev.millrace.transforms.ConvertDate",
                            "transforms.date.tables", ".*\\.t",
                            "transforms.date.fields", "seen",
                            "transforms.date.from", "iso8601"));
            pipeline.sql("UPDATE t SET seen = 'soon' WHERE id = 7; ALTER TABLE t ADD b INT NOT NULL DEFAULT 1");
            pipeline.expectSinkProblem("A sweep of " + pipeline.topic("t") + " is held");
            assertThat(documents(pipeline)).hasSize(300);
        }
    }

    @Test
    void aRowThatAFilterDropsIsSweptEvenWhereErrorsAreTolerated() {
        try (Pipeline pipeline = loaded("filtering")) {
            pipeline.stop();
            pipeline.source()
                    .settings()
                    .putAll(Map.of(
                            "errors.tolerance", "all",
                            "reread.tables", ".*\\.t",
                            "transforms", "few",
                            "transforms.few.type", "dev.millrace.transforms.FilterRows",
                            "transforms.few.tables", ".*\\.t",
                            "transforms.few.condition", "row.id <= 10"));
            pipeline.sink().set("errors.tolerance", "all");
            pipeline.start();
            pipeline.sql("SET sql_log_bin = 0; DELETE FROM t WHERE id > 10");
            pipeline.mirror("t");
        }
    }

    @Test
    void newPartitionsLeaveNoGapWhileTheSinkHasYetToNoticeThem() {
        try (Pipeline pipeline = loaded("grown");
                Topics topics = new Topics(stack.broker())) {
            pipeline.sink().set("consumer.override.metadata.max.age.ms", 600_000);

            pipeline.stop();
            pipeline.start();
            pipeline.mirror("t");
            pipeline.source().connector().stop();
            topics.growTo(pipeline.topic("t"), 12);
            pipeline.sql("ALTER TABLE t ADD b INT NOT NULL DEFAULT 1");
            pipeline.source().connector().resume();

            // The markers follow the rows at once, and the wait for a later write gives the sink time to act on them.
            pipeline.await(() -> Optional.of("the pass has not ended")
                    .filter(unused -> topics.changeOffsets(pipeline.topic("t")).length < 600));
            pipeline.awaitFence();
            assertThat(documents(pipeline)).hasSize(300);

            pipeline.stop();
            pipeline.start();
            pipeline.mirror("t");
        }
    }

    @Test
    void afterAResetASweepOfMostOfATableIsHeldAndOneSettingReleasesIt() {
        try (Pipeline pipeline = loaded("held")) {
            pipeline.stop();
            pipeline.sql("DELETE FROM t WHERE id > 10");
            assertThat(pipeline.source().connector().resetOffsets()).isEmpty();
            pipeline.expectSinkProblem("is held", "reread.tables");
            pipeline.awaitFence();
            assertThat(documents(pipeline)).hasSize(300);

            pipeline.source().set("reread.tables", ".*\\.t");
            pipeline.start();
            pipeline.mirror("t");
        }
    }

    @Test
    void aClockThatWasOnceAheadAndAnOffsetResetHealByThemselves() {
        try (Pipeline pipeline = loaded("ahead")) {
            pipeline.stop();
            JsonNode offsets = pipeline.source().connector().offsets();
            long nextYear =
                    Duration.ofMillis(System.currentTimeMillis()).plusDays(365).toNanos();
            ((ObjectNode) offsets.at("/offsets/0/offset")).put("seq", nextYear);
            assertThat(pipeline.source().connector().alterOffsets(offsets)).isEmpty();
            pipeline.start();
            pipeline.sql("UPDATE t SET a = 1");
            pipeline.mirror("t");

            pipeline.stop();
            assertThat(pipeline.source().connector().resetOffsets()).isEmpty();
            pipeline.sql("UPDATE t SET a = 2; DELETE FROM t WHERE id <= 10");
            pipeline.start();
            pipeline.mirror("t");
            pipeline.sql("UPDATE t SET a = 3; DELETE FROM t WHERE id <= 20");
            pipeline.mirror("t");
        }
    }

    @Test
    void aSourceGoesOnAfterATwinBrieflyHadItsPrefixAndTheSinkSaysSo() {
        try (Pipeline pipeline = loaded("twin")) {
            Connector twin = stack.worker().connector(pipeline.name() + "-twin");
            twin.start(pipeline.source().settings());
            pipeline.expectRecords("t", 600, "{\"op\": \"r\"}");
            twin.stop();
            twin.delete();

            pipeline.sql("UPDATE t SET a = 1; DELETE FROM t WHERE id <= 10");
            pipeline.mirror("t");
            pipeline.expectSinkProblem("Two sources", "topic.prefix");
            pipeline.sql("TRUNCATE t");
            pipeline.mirror("t");
        }
    }

    private Pipeline loaded(String title) {
        Pipeline pipeline = new Pipeline(stack, title);
        pipeline.sql(ROWS);
        pipeline.start();
        pipeline.mirror("t");
        return pipeline;
    }

    private Map<String, JsonNode> documents(Pipeline pipeline) {
        return Documents.inIndex(stack.search(), pipeline.index("t")).byId();
    }
}
