package dev.millrace.sink.foreign;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.JsonBuffer;
import dev.millrace.core.JsonCodec;
import dev.millrace.sink.Texts;
import java.io.IOException;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Other programs' values come out as ours do. */
class ForeignTypesTest {
    private static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");
    private static final String POINT = "0000000000005e400000000000002440";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            bigint(20) unsigned | 18446744073709551615    | 18446744073709551615
            INT(4) ZEROFILL     | 0042                    | 42
            decimal(30,10)      | -0.0000000001           | -0.0000000001
            float               | 7.654321                | 7.654321
            bit(1)              | 1                       | true
            bit(64)             | -1                      | 18446744073709551615
            year(4)             | 0000                    | 0
            date                | 2024-00-15              | null
            datetime(3)         | 2024-05-06 07:08:09.120 | "2024-05-06T07:08:09.120"
            timestamp           | 2024-05-06 07:08:00     | "2024-05-05T23:08:00Z"
            timestamp(3)        | 2024-05-06 07:08:09.120 | "2024-05-05T23:08:09.120Z"
            time(2)             | -838:59:59.00           | "-838:59:59.00"
            json                | {"a": [1.50]}           | {"a":[1.50]}
            enum('a','B,''c')   | 2                       | "B,'c"
            set('a','b','c')    | 5                       | ["a","c"]
            set('a','b','c')    | a,b                     | ["a","b"]
            binary(4)           | «                       | "qwAAAA=="
            varchar(9)          | 007                     | "007"
            """)
    void canal(String type, String text, String json) throws IOException {
        assertThat(json(CanalTypes.of(type, ZONE), text)).isEqualTo(json);
    }

    @ParameterizedTest
    @CsvSource({
        "Timestamp, 1714979289000, 2024-05-06T07:08:09",
        "Timestamp, -500, 1969-12-31T23:59:59.500",
        "MicroTimestamp, 253402300799999999, 9999-12-31T23:59:59.999999",
        "NanoTimestamp, 1, 1970-01-01T00:00:00.000000001",
        "MicroTime, -3020399000000, -838:59:59",
        "MicroTime, -250000, -00:00:00.250000"
    })
    void debeziumsTimes(String name, long count, String text) throws IOException {
        Schema schema = SchemaBuilder.int64().name("io.debezium.time." + name).build();
        assertThat(json(DebeziumTypes.of(schema), count)).isEqualTo('"' + text + '"');
    }

    @Test
    void postgresNumericsInsideArrays() throws IOException {
        Schema numeric = SchemaBuilder.struct()
                .name("io.debezium.data.VariableScaleDecimal")
                .field("scale", Schema.INT32_SCHEMA)
                .field("value", Schema.BYTES_SCHEMA)
                .build();
        Struct value = new Struct(numeric).put("scale", 2).put("value", new byte[] {-5});
        assertThat(json(DebeziumTypes.of(SchemaBuilder.array(numeric).build()), List.of(value)))
                .isEqualTo("[-0.05]");
    }

    @Test
    void points() throws IOException {
        String latLon = "{\"lat\":10.0,\"lon\":120.0}";
        String stored = new String(HexFormat.of().parseHex("e61000000101000000" + POINT), ISO_8859_1);
        assertThat(json(CanalTypes.of("point", ZONE), stored)).isEqualTo(latLon);
        assertThat(ForeignGeometries.json(HexFormat.of().parseHex("0101000020e6100000" + POINT), 4326))
                .isEqualTo(latLon);
        assertThat(ForeignGeometries.json(HexFormat.of().parseHex("0101000000" + POINT), 0))
                .isEqualTo("{\"type\":\"Point\",\"coordinates\":[120.0,10.0]}");
    }

    @Test
    void anyTextOfCanalsGivesARowOrARejection() {
        List<String> types = List.of(
                "int",
                "bigint unsigned",
                "float",
                "bit(9)",
                "year",
                "date",
                "datetime",
                "timestamp",
                "enum('a')",
                "set('a')",
                "binary(3)",
                "polygon",
                "");
        Random random = new Random(1);
        CanalReader canal = new CanalReader(ZONE);
        for (int round = 0; round < 20_000; round++) {
            String type = types.get(random.nextInt(types.size())) + Texts.next(random, 1);
            Map<String, Object> message = Map.of(
                    "type", "INSERT",
                    "mysqlType", Map.of("a", type),
                    "data", List.of(Map.of("a", Texts.next(random, 7))));
            try {
                assertThat(canal.read(new SinkRecord("t", 0, null, null, null, message, 0)))
                        .hasSize(1);
            } catch (DataException rejection) {
                assertThat(rejection).hasMessageStartingWith("One of its");
            }
        }
    }

    private static String json(ValueConversion conversion, Object value) throws IOException {
        JsonBuffer buffer = new JsonBuffer();
        buffer.start();
        JsonCodec.of(conversion.schema()).write(conversion.apply(value), buffer);
        return new String(buffer.take(), UTF_8);
    }
}
