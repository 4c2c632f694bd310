package dev.millrace.sink.route;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sink.Texts;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentIdsTest {
    @Test
    void valuesStandAsInTheDocumentAndBinaryInHex() {
        Schema schema = SchemaBuilder.struct()
                .field("text", Schema.STRING_SCHEMA)
                .field("bytes", Schema.BYTES_SCHEMA)
                .field("float", Schema.FLOAT32_SCHEMA)
                .field("decimal", Decimal.schema(9))
                .field("day", org.apache.kafka.connect.data.Date.SCHEMA)
                .build();
        Struct key = new Struct(schema)
                .put("text", "x:y\\")
                .put("bytes", ByteBuffer.wrap(new byte[] {(byte) 0xab, 0}))
                .put("float", 0.1f)
                .put("decimal", new BigDecimal("0.000000010"))
                .put("day", new Date(0));
        assertThat(DocumentIds.ofKey(key)).isEqualTo("x\\:y\\\\:ab00:0.1:0.000000010:1970-01-01");
        assertThat(DocumentIds.ofKey(Map.of("only", "x:y\\"))).isEqualTo("x:y\\");
    }

    @Test
    void onlyIdsThatTheServerRefusesBecomeDigests() {
        assertThat(DocumentIds.legal("é".repeat(256))).isEqualTo("é".repeat(256));
        assertThat(DocumentIds.legal("é".repeat(256) + "x")).matches("sha256-[0-9a-f]{64}");
        assertThat(DocumentIds.legal(""))
                .isEqualTo("sha256-e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void differentKeysNeverShareAnId(int columns) {
        Random random = new Random(columns);
        Map<String, Object> keys = new HashMap<>();
        String id = "";
        for (int round = 0; round < 30_000; round++) {
            Map<Integer, String> key = new LinkedHashMap<>();
            for (int column = 0; column < columns; column++) {
                key.put(
                        column,
                        switch (random.nextInt(12)) {
                            case 0 -> null;
                            case 1 -> id;
                            case 2 -> "語".repeat(170) + Texts.next(random, 2);
                            default -> Texts.next(random, 2);
                        });
            }
            id = DocumentIds.legal(DocumentIds.ofKey(key));
            assertThat(id.getBytes(UTF_8).length).isBetween(1, 512);
            assertThat(keys.computeIfAbsent(id, unused -> key)).isEqualTo(key);
        }
    }
}
