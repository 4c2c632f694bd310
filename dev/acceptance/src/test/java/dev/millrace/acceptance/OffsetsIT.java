package dev.millrace.acceptance;

import static dev.millrace.acceptance.RecordPattern.CREATED;
import static dev.millrace.acceptance.RecordPattern.READ;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Database.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The source's offsets, through Connect's REST interface. */
class OffsetsIT {
    @OnEachDatabase
    void replaysFromAnEarlierOffset(Kind kind) {
        try (Pipeline pipeline = stoppedAfterLoad(kind, "rewound")) {
            Connector source = pipeline.source().connector();
            JsonNode earlier = source.offsets();
            assertThat(earlier.path("offsets")).hasSize(1);

            pipeline.start();
            pipeline.sql("INSERT INTO t VALUES (3, 3); UPDATE t SET a = 9 WHERE id = 3; DELETE FROM t WHERE id = 1");
            pipeline.mirror("t");
            pipeline.stop();
            assertThat(source.offsets()).isNotEqualTo(earlier);

            assertThat(source.alterOffsets(earlier)).isEmpty();
            pipeline.start();
            pipeline.expectRecords("t", 2, CREATED);
            pipeline.expectRecords("t", 2, READ);
            pipeline.mirror("t");
        }
    }

    @OnEachDatabase
    void replaysFromAFileAndPositionTypedIn(Kind kind) {
        try (Pipeline pipeline = stoppedAfterLoad(kind, "typed")) {
            Connector source = pipeline.source().connector();
            pipeline.sql("INSERT INTO t VALUES (3, 3)");
            List<List<String>> files = pipeline.stack().database().query("SHOW BINARY LOGS");
            List<String> end = files.get(files.size() - 1);
            pipeline.sql("INSERT INTO t VALUES (4, 4)");
            pipeline.start();
            pipeline.mirror("t");
            pipeline.stop();

            JsonNode edited = source.offsets();
            ((ObjectNode) edited.at("/offsets/0/offset"))
                    .put("file", end.get(0))
                    .put("pos", end.get(1));
            assertThat(source.alterOffsets(edited)).isEmpty();
            pipeline.start();
            pipeline.expectRecords("t", 2, "{\"op\": \"c\", \"after\": {\"id\": 4}}");
            pipeline.expectRecords("t", 3, CREATED);
            pipeline.mirror("t");
        }
    }

    @Test
    void loadsAgainAfterAResetAndOutranksTheFirstLoad() {
        try (Pipeline pipeline = stoppedAfterLoad(Kind.selected(), "reset")) {
            Connector source = pipeline.source().connector();
            pipeline.sql("DELETE FROM t WHERE id = 1; UPDATE t SET a = 9");
            assertThat(source.resetOffsets()).isEmpty();
            assertThat(source.offsets().path("offsets")).isEmpty();

            pipeline.start();
            pipeline.mirror("t");
            pipeline.expectRecords("t", 3, READ);
        }
    }

    @Test
    void refusesAnOffsetThatItCouldNotResumeFrom() {
        try (Pipeline pipeline = stoppedAfterLoad(Kind.selected(), "garbled")) {
            Connector source = pipeline.source().connector();
            JsonNode good = source.offsets();
            JsonNode garbled = good.deepCopy();
            ((ObjectNode) garbled.at("/offsets/0/offset")).put("pos", "somewhere");

            assertThat(source.alterOffsets(garbled)).get().asString().contains("pos");
            assertThat(source.offsets()).isEqualTo(good);
        }
    }

    private static Pipeline stoppedAfterLoad(Kind kind, String title) {
        Pipeline pipeline = new Pipeline(SharedStack.get(kind), title);
        pipeline.sql("CREATE TABLE t (id INT PRIMARY KEY, a INT); INSERT INTO t VALUES (1, 1), (2, 2)");
        pipeline.start();
        pipeline.mirror("t");
        pipeline.stop();
        return pipeline;
    }
}
