package dev.millrace.acceptance;

import static dev.millrace.testbed.TestbedException.attempt;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.debezium.DebeziumJsonDeserializationSchema;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** Flink's {@code debezium-json}, on its default options, reads a topic that the sink sweeps by. */
class FlinkIT {
    @Test
    void readsALoadChangesAndATruncate() {
        try (Pipeline pipeline = new Pipeline(SharedStack.withoutStrayPasses(), "flink")) {
            pipeline.sql("CREATE TABLE t (id INT PRIMARY KEY, a INT); INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)");
            pipeline.start();
            pipeline.mirror("t");
            pipeline.sql("""
                    UPDATE t SET a = 4 WHERE id = 1; DELETE FROM t WHERE id = 2;
                    SET binlog_row_image = MINIMAL; DELETE FROM t WHERE id = 3; TRUNCATE t""");
            pipeline.mirror("t");

            assertThat(rowsOf(pipeline))
                    .containsExactlyInAnyOrder(
                            "+I(1,1)", "+I(2,2)", "+I(3,3)", "-U(1,1)", "+U(1,4)", "-D(2,2)", "-D(3,null)");
        }
    }

    @Test
    void readsFilteredRowsOfACompactedTopic() {
        try (Pipeline pipeline = new Pipeline(SharedStack.withoutStrayPasses(), "flink-compacted")) {
            pipeline.source()
                    .settings()
                    .putAll(Map.of(
                            "topic.creation.default.cleanup.policy", "compact",
                            "transforms", "some",
                            "transforms.some.type", "dev.millrace.transforms.FilterRows",
                            "transforms.some.condition", "row.id != 7"));
            pipeline.sql("CREATE TABLE t (id INT PRIMARY KEY, a INT); INSERT INTO t VALUES (1, 1), (7, 7)");
            pipeline.start();
            pipeline.awaitDocuments("t", 1);
            pipeline.sql("TRUNCATE t");
            pipeline.mirror("t");

            assertThat(rowsOf(pipeline)).containsExactlyInAnyOrder("+I(1,1)", "-D(7,null)");
        }
    }

    private static List<String> rowsOf(Pipeline pipeline) {
        var flink = new DebeziumJsonDeserializationSchema(
                DataTypes.ROW(DataTypes.FIELD("id", DataTypes.INT()), DataTypes.FIELD("a", DataTypes.INT())),
                List.of(),
                TypeInformation.of(RowData.class),
                false,
                false,
                TimestampFormat.SQL);
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (Topics topics = new Topics(pipeline.stack().broker())) {
            topics.read(pipeline.topic("t"), records::add);
        }
        boolean isCompacted = pipeline.source().settings().containsKey("topic.creation.default.cleanup.policy");
        assertThat(records)
                .filteredOn(record -> record.headers().lastHeader("millrace.sweep") != null)
                .isNotEmpty()
                .allSatisfy(marker -> assertThat(marker.value()).isEqualTo(isCompacted ? new byte[0] : null));
        return attempt("deserialize", () -> {
            List<RowData> rows = new ArrayList<>();
            flink.open(null);
            for (ConsumerRecord<byte[], byte[]> record : records) {
                flink.deserialize(record.value(), new ListCollector<>(rows));
            }
            return rows.stream().map(RowData::toString).toList();
        });
    }
}
