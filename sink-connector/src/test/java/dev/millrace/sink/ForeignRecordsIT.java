package dev.millrace.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.Origin;
import dev.millrace.core.SeqStamp;
import dev.millrace.testbed.Search;
import java.math.BigDecimal;
import java.util.Date;
import java.util.Map;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

/** Other programs' records. The acceptance tests put the real Debezium in front. */
class ForeignRecordsIT {
    private final Search search = Nodes.selected();

    @Test
    void takesStructsMapsTextAndBytes() {
        Schema schema = SchemaBuilder.struct()
                .field("n", Decimal.schema(2))
                .field("at", Timestamp.SCHEMA)
                .field("tier", SchemaBuilder.string().optional().defaultValue("basic"))
                .build();
        Struct struct = new Struct(schema).put("n", new BigDecimal("1.50")).put("at", new Date(1000));
        try (Driver sink = new Driver(search)) {
            sink.put(
                    record("plain", 1L, struct),
                    record("plain", "two", Map.of("n", 2, "_origin", "another index's")),
                    record("plain", 3, "{\r\n \"n\": 3\n}\n"),
                    record("plain", "", "{ }".getBytes(UTF_8)),
                    record("plain", "gone", Map.of()));
            sink.settle().put(record("plain", "gone", null), record("plain", "", null));
            sink.expect("plain", """
                    {'1': {'n': 1.50, 'at': '1970-01-01T00:00:01Z', 'tier': null}, 'two': {'n': 2}, '3': {'n': 3}}
                    """);
        }
    }

    @Test
    void recordsThatCannotBeReadAreDeadLetters() {
        try (Driver sink = new Driver(search, "errors.tolerance", "all")) {
            sink.put(
                    record("bad", 1, "{'private"),
                    record("bad", 2, "{} {}"),
                    record("bad", 3, 7),
                    record("bad", null, "{}"),
                    record("bad", 5, "{'schema': {}, 'payload': {}}"),
                    record("bad", 6, "{}"));
            sink.expect("bad", "{'6': {}}");
            assertThat(sink.context.deadLetters.stream().map(FakeContext.DeadLetter::reason))
                    .hasSize(5)
                    .noneMatch(reason -> reason.contains("private"))
                    .anyMatch(reason -> reason.contains("no key"))
                    .anyMatch(reason -> reason.contains("JsonConverter"));
        }
    }

    @Test
    void aNamedVersionDecidesTheOrder() {
        try (Driver byField = new Driver(search, "external.version.field", "at");
                Driver byHeader = new Driver(search, "external.version.header", "v")) {
            byField.put(record("field", 1, "{'at': '2024-05-06T00:00:02Z', 'n': 1}"))
                    .settle();
            byField.put(record("field", 1, "{'at': '2024-05-06T00:00:02Z', 'n': 2}"))
                    .settle();
            byField.put(record("field", 1, "{'at': '2024-05-06T00:00:01Z', 'n': 3}"));
            byField.expect("field", "{'1': {'at': '2024-05-06T00:00:02Z', 'n': 2}}");

            byHeader.put(versioned(record("header", 1, "{}"), 5), versioned(record("header", 2, null), 5))
                    .settle();
            byHeader.put(versioned(record("header", 1, null), 4), versioned(record("header", 2, "{}"), 4));
            byHeader.expect("header", "{'1': {}}");
            assertThat(byHeader.problem(record("header", 3, "{}"))).contains("version, v, is missing");
        }
    }

    @Test
    void honoursConfluentsSettingsForKeysAndTombstones() {
        try (Driver sink = new Driver(search, "key.ignore", "true", "behavior.on.null.values", "FAIL")) {
            sink.put(record("events", null, "{}"), record("events", 1, "{}"));
            sink.expect("events", "{'events+0+0': {}, 'events+0+1': {}}");
            assertThat(sink.failure(record("events", 1, null))).contains("behavior.on.null.values");
        }
    }

    @Test
    void aPlainRecordsKeyNamesNoRowUnlessTheIdUsesIt() {
        try (Driver byField = new Driver(search, "id", "${row.id}", "index", "visits-${row.day}");
                Driver byOffset = new Driver(search, "key.ignore", "true", "index", "clicks-${row.day}")) {
            for (Driver sink : new Driver[] {byField, byOffset}) {
                sink.put(record("e", "user", "{'id': 1, 'day': 1}"), record("e", "user", "{'id': 2, 'day': 1}"))
                        .settle();
                sink.put(record("e", "user", "{'id': 1, 'day': 2}"));
            }
            byField.expect("visits-*", "{'1': {'id': 1, 'day': 2}, '2': {'id': 2, 'day': 1}}");
            byOffset.expect("clicks-1", "{'e+0+0': {'id': 1, 'day': 1}, 'e+0+1': {'id': 2, 'day': 1}}");
        }
    }

    @Test
    void aTableWithoutAKeyLeavesNoCopyUnderItsOldId() {
        String change = "{'op': '%s', 'before': %s, 'after': %s, 'source': {}}";
        try (Driver sink = new Driver(search, "id", "${row.a}")) {
            sink.put(
                            record("keyless", null, change.formatted("c", null, "{'a': 1}")),
                            record("keyless", null, change.formatted("c", null, "{'a': 3}")))
                    .settle();
            sink.put(
                    record("keyless", null, change.formatted("u", "{'a': 1}", "{'a': 2}")),
                    record("keyless", null, change.formatted("d", "{'a': 3}", null)));
            sink.expect("keyless", "{'2': {'a': 2}}");
        }
    }

    @Test
    void readsCanalsMessages() {
        try (Driver sink = new Driver(search, "index", "canal-${table}")) {
            sink.put(canal(
                    "INSERT", "[{'id': '1', 'n': '1.50'}, {'id': '2', 'n': null}, {'id': '5', 'n': '5'}]", "null"));
            sink.put(canal(
                    "UPDATE",
                    "[{'id': '3', 'n': '2.00'}, {'id': '2', 'n': '1.50'}]",
                    "[{'id': '2', 'n': null}, {'id': '1'}]"));
            sink.put(canal("DELETE", "[{'id': '5', 'n': '5'}]", "null"), canal("ALTER", "null", "null"));
            sink.expect("canal-t", "{'2': {'id': 2, 'n': 1.50}, '3': {'id': 3, 'n': 2.00}}");
            sink.put(canal("TRUNCATE", "null", "null"), canal("INSERT", "[{'id': '4', 'n': '4'}]", "null"));
            sink.expect("canal-t", "{'4': {'id': 4, 'n': 4}}");

            SinkRecord ours = canal("INSERT", "[{'id': '6', 'n': '6'}]", "null");
            ours = ours.newRecord(ours.topic(), 0, null, Map.of("id", 6), null, ours.value(), null);
            new SeqStamp(new Origin("main", "shop", "stamped"), 1, 1).addTo(ours.headers());
            sink.put(ours).expect("canal-stamped", "{'6': {'id': 6, 'n': 6}}");
        }
    }

    @Test
    void aTruncateReachesRowsOnOtherPartitionsWhicheverIsReadFirst() {
        try (Driver sink = new Driver(search)) {
            sink.put(
                    debezium(1, "c", 1, 10), debezium(2, "c", 2, 11), debezium(2, "c", 5, 30), debezium(0, "t", 0, 20));
            sink.put(debezium(1, "c", 3, 12), debezium(1, "c", 4, 21));
            sink.expect("pg.public.t", "{'4': {'id': 4}, '5': {'id': 5}}");
        }
    }

    @Test
    void readsMongoDbsImagesAndRefusesPostgresPartialOnes() {
        try (Driver sink = new Driver(search)) {
            sink.put(record("mongo", Map.of("id", "1"), """
                    {'op': 'c', 'after': '{\\'_id\\': 1, \\'a\\': 2}', 'source': {'name': 'm', 'db': 'd', 'collection': 'c'}}
                    """));
            sink.expect("mongo", "{'1': {'a': 2}}");
            assertThat(sink.problem(record(
                            "toast", 1, "{'op': 'u', 'after': {'a': '__debezium_unavailable_value'}, 'source': {}}")))
                    .contains("REPLICA IDENTITY");
        }
    }

    private static SinkRecord debezium(int partition, String op, int id, int millis) {
        String value = """
                {'op': '%s', 'before': null, 'after': {'id': %d}, 'ts_ms': %d,
                 'source': {'connector': 'postgresql', 'name': 'pg', 'db': 'shop', 'schema': 'public', 'table': 't'}}
                """.formatted(op, id, millis);
        return new SinkRecord("pg.public.t", partition, null, "{\"id\": " + id + "}", null, Table.json(value), 0);
    }

    private static SinkRecord canal(String type, String data, String old) {
        return record("canal", null, """
                {'database': 'shop', 'table': 't', 'type': '%s', 'isDdl': %b, 'pkNames': ['id'], 'es': 1, 'ts': 1,
                 'mysqlType': {'id': 'int(11)', 'n': 'decimal(5,2)'}, 'data': %s, 'old': %s}
                """.formatted(type, data.equals("null"), data, old));
    }

    private static SinkRecord versioned(SinkRecord record, long version) {
        record.headers().addLong("v", version);
        return record;
    }

    private static SinkRecord record(String topic, Object key, Object value) {
        return new SinkRecord(topic, 0, null, key, null, value instanceof String text ? Table.json(text) : value, 0);
    }
}
