package dev.millrace.transforms;

import static dev.millrace.transforms.Records.STAMP;
import static dev.millrace.transforms.Records.change;
import static dev.millrace.transforms.Records.document;
import static dev.millrace.transforms.Records.keyless;
import static dev.millrace.transforms.Records.marker;
import static dev.millrace.transforms.Records.part;
import static dev.millrace.transforms.Records.record;
import static dev.millrace.transforms.Records.struct;
import static dev.millrace.transforms.Records.untyped;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.Op;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.ValueKind;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class OtherFormatsTest {
    private static final Struct ROW = struct("{'id': 1, 'a': 'x', 'b': null}");

    private final Chain flatten = Chain.of("Flatten");
    private final Chain canal = Chain.of("ToCanal", "timezone=Asia/Shanghai");

    @Test
    void aFlattenedDeleteIsARealTombstoneWithItsStamp() {
        SourceRecord out = flatten.apply(change(Op.DELETE, ROW, null));
        assertThat(out.value()).isNull();
        assertThat(out.valueSchema()).isNull();
        assertThat(SeqStamp.of(out)).isEqualTo(STAMP);
    }

    @Test
    void flattensAChangeWithoutASchema() {
        SourceRecord out = flatten.apply(record(document(change(Op.CREATE, null, ROW))));
        assertThat(out.value()).isEqualTo(document(record(ROW)));
        assertThat(SeqStamp.of(out)).isEqualTo(STAMP);
    }

    @Test
    void aMarkerThatHasItsStampKeepsItsHeaders() {
        SourceRecord marker = marker(ROW.schema());
        STAMP.addTo(marker.headers());
        assertThat(flatten.apply(marker).headers()).hasSize(3);
    }

    @Test
    void flattenDropsDebeziumsTruncateWhichHasNeitherKeyNorRow() {
        assertThat(flatten.apply(keyless(untyped("{'op': 't', 'before': null, 'after': null, 'source': {}}"))))
                .isNull();
    }

    @Test
    void plainRowsPass() {
        SourceRecord plain = record(ROW);
        assertThat(flatten.then(canal).apply(plain)).isSameAs(plain);
    }

    @Test
    void canalsRowsFollowTheOperation() {
        String data = "[{'id': '1', 'a': 'x', 'b': null}]";
        assertCanal(change(Op.READ, null, ROW), "INSERT", data, "null");
        assertCanal(change(Op.CREATE, null, ROW), "INSERT", data, "null");
        assertCanal(
                change(Op.UPDATE, struct("{'id': 1, 'a': null, 'b': 'y'}"), ROW),
                "UPDATE",
                data,
                "[{'a': null, 'b': 'y'}]");
        assertCanal(change(Op.UPDATE, null, ROW), "UPDATE", data, "[{}]");
        assertCanal(change(Op.DELETE, ROW, null), "DELETE", data, "null");
        assertCanal(change(Op.DELETE, ROW.schema(), null, null), "DELETE", "[{'id': '1'}]", "null");
        assertCanal(marker(ROW.schema()), "QUERY", "null", "null");
    }

    private void assertCanal(SourceRecord change, String type, String data, String old) {
        for (SourceRecord in : List.of(change, record(document(change)))) {
            SourceRecord out = canal.apply(in);
            assertThat(part(out, "type")).isEqualTo(type);
            assertThat(part(out, "isDdl")).isEqualTo(type.equals("QUERY"));
            assertThat(part(out, "data")).isEqualTo(untyped(data));
            assertThat(part(out, "old")).isEqualTo(untyped(old));
        }
    }

    @Test
    void canalsValuesAreTextAsMysqlPrintsIt() {
        assertColumn(SchemaBuilder.bool(), true, "1", "bit(1)");
        assertColumn(ValueKind.UINT64.builder(), "18446744073709551615", "18446744073709551615", "bigint unsigned");
        assertColumn(ValueKind.DECIMAL.builder(), "1.50", "1.50", "decimal");
        assertColumn(SchemaBuilder.float32(), 0.1f, "0.1", "float");
        assertColumn(SchemaBuilder.bytes(), new byte[] {'a', -1}, "aÿ", "blob");
        assertColumn(ValueKind.DATETIME.builder(), "2024-05-06T07:08:00.120", "2024-05-06 07:08:00.120", "datetime");
        assertColumn(ValueKind.DATETIME.builder(), "2024-05-06T07:08:00+02:00", "2024-05-06 07:08:00", "datetime");
        assertColumn(ValueKind.TIMESTAMP.builder(), "2024-05-06T17:08:09.10Z", "2024-05-07 01:08:09.10", "timestamp");
        assertColumn(ValueKind.JSON.builder(), "\"a\"", "\"a\"", "json");
        assertColumn(SchemaBuilder.array(ValueKind.KEYWORD.builder().build()), List.of("a", "b"), "a,b", "varchar");
        assertColumn(ValueKind.VECTOR.builder(), List.of(1.5f), "[1.5]", "json");
    }

    private void assertColumn(SchemaBuilder schema, Object value, String text, String type) {
        SourceRecord out = canal.apply(change(Op.CREATE, null, Records.column(schema, value)));
        assertThat(part(out, "data")).isEqualTo(List.of(Map.of("v", text)));
        assertThat(part(out, "mysqlType")).isEqualTo(Map.of("v", type));
    }

    @Test
    void connectsJsonConverterWritesTheSameCanalMessage() {
        SourceRecord out = canal.apply(change(Op.UPDATE, null, ROW));
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of("schemas.enable", "false"), false);
            byte[] message = converter.fromConnectData("t", out.valueSchema(), out.value());
            assertThat(untyped(new String(message, UTF_8))).isEqualTo(document(out));
        }
    }
}
