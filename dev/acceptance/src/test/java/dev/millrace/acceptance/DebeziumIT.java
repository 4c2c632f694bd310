package dev.millrace.acceptance;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Worker;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sink behind Debezium's MySQL connector gives the documents that it gives behind ours. */
class DebeziumIT {
    private static final String JSON_CONVERTER = "org.apache.kafka.connect.json.JsonConverter";
    private static final String ROW = """
            18446744073709551615, 12345678901234567890.0123456789, 7.65, b'1', b'100000001', 'größe 🙂', NULL, 'b',
            'a,c', x'AB', '2024-05-06', '2024-05-06 07:08:09', '1969-12-31 23:59:59.50', '2024-03-10 02:30:00.007',
            '-838:59:59', 2024, '{"a": [1, 2.5, null]}', ST_GeomFromText('POINT(10 120)', 4326),
            ST_GeomFromText('LINESTRING(0 0, 1 2)')
            """;
    private static final String DOCUMENT = """
            {"id": %d, "k": "x:y", "u": 18446744073709551615, "p": 12345678901234567890.0123456789, "f": 7.65,
             "b1": true, "b9": 257, "s": "größe 🙂", "tier": null, "e": "b", "st": ["a", "c"], "bin": "qwAAAA==",
             "d": "2024-05-06", "dt": "2024-05-06T07:08:09", "dt2": "1969-12-31T23:59:59.50",
             "ts": "2024-03-09T18:30:00.007Z", "tm": "-838:59:59", "y": 2024, "j": {"a": [1, 2.5, null]},
             "pt": {"lat": 10, "lon": 120}, "g": {"type": "LineString", "coordinates": [[0, 0], [1, 2]]}}
            """;

    @Test
    void loadsStreamsAndTruncatesBesideOurOwnSource(@TempDir Path folder) {
        Stack shared = SharedStack.get();
        // Its snapshot locks the whole server.
        try (Database database = SharedStack.startDatabase(Database.Kind.MYSQL);
                Worker worker = Installation.start(shared.broker(), folder);
                Pipeline pipeline = new Pipeline(shared.with(worker).with(database), "debezium");
                Pipeline ours = new Pipeline(pipeline.stack(), "beside_debezium")) {
            useDebezium(pipeline);
            pipeline.sql("""
                    CREATE TABLE t (id INT, k VARCHAR(9), u BIGINT UNSIGNED, p DECIMAL(30,10), f FLOAT, b1 BIT(1),
                      b9 BIT(9), s VARCHAR(20), tier VARCHAR(9) DEFAULT 'basic', e ENUM('a', 'b'), st SET('a', 'b', 'c'),
                      bin BINARY(4), d DATE, dt DATETIME, dt2 DATETIME(2), ts TIMESTAMP(3) NULL, tm TIME, y YEAR, j JSON,
                      pt POINT SRID 4326, g GEOMETRY, PRIMARY KEY (k, id))
                    """);
            insert(pipeline, 1);
            pipeline.start();
            expect(pipeline, 1);

            insert(pipeline, 2);
            pipeline.sql("UPDATE t SET id = 3 WHERE id = 2; DELETE FROM t WHERE id = 1");
            expect(pipeline, 3);

            pipeline.sql("TRUNCATE t");
            insert(pipeline, 4);
            expect(pipeline, 4);

            ours.sql("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
            ours.start();
            ours.mirror("t");
        }
    }

    private static void insert(Pipeline pipeline, int id) {
        pipeline.sql("SET time_zone = '+08:00'; INSERT INTO t VALUES (" + id + ", 'x:y', " + ROW + ")");
    }

    private static void expect(Pipeline pipeline, int id) {
        pipeline.expect("t", new Documents(Map.of("x\\:y:" + id, Json.parse(DOCUMENT.formatted(id)))));
    }

    /** It connects as root, since its snapshot takes locks. */
    private static void useDebezium(Pipeline pipeline) {
        Pipeline.Side source = pipeline.source();
        source.set("connector.class", Installation.DEBEZIUM);
        source.set("database.user", "root");
        source.set("database.password", "");
        source.set("database.server.id", 371);
        source.set("database.include.list", pipeline.name());
        source.set(
                "schema.history.internal.kafka.bootstrap.servers",
                pipeline.stack().broker().address());
        source.set("schema.history.internal.kafka.topic", pipeline.name() + "-history");
        source.set("schema.history.internal.store.only.captured.tables.ddl", true);
        source.set("schema.history.internal.store.only.captured.databases.ddl", true);
        source.set("skipped.operations", "none");
        source.set("bigint.unsigned.handling.mode", "precise");
        source.set("column.propagate.source.type", ".*");
        source.set("topic.creation.default.partitions", 1);
        source.set("key.converter", JSON_CONVERTER);
        source.set("value.converter", JSON_CONVERTER);
        source.set("value.converter.replace.null.with.default", false);

        Map<String, String> sink = pipeline.sink().settings();
        sink.keySet().retainAll(Set.of("connection.url", "topics.regex"));
        Project.example("debezium-sink.json").forEach(sink::putIfAbsent);
    }
}
