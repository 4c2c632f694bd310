package dev.millrace.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Map;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;

class JsonMapTest {
    private static final String DOCUMENT = "{\"a\": [1, 1.50, null, {\"b\": true}], \"é\": \"x\"}";

    @Test
    void anEnvelopeThatNobodyReadsKeepsTheDocumentsBytes() {
        assertThat(written(envelope(DOCUMENT))).startsWith("{\"before\":null,\"after\":" + DOCUMENT + ",\"source\":{");
    }

    @Test
    void itIsAMapToWhoeverAsksAndAChangeShows() {
        Map<String, ?> envelope = envelope("{\"exact\": 0.10000000000000000000001, \"gone\": 1}");
        Map<?, ?> after = (Map<?, ?>) envelope.get(Envelope.AFTER);

        assertThat(Envelope.is(envelope)).isTrue();
        assertThat(after.get("exact")).isEqualTo(new BigDecimal("0.10000000000000000000001"));
        after.remove("gone");
        assertThat(written(envelope)).contains("\"after\":{\"exact\":0.10000000000000000000001},");
    }

    @Test
    void connectsOwnConverterTakesIt() {
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of("schemas.enable", "false"), false);

            assertThat(new String(converter.fromConnectData("t", null, envelope(DOCUMENT)), UTF_8))
                    .contains("{\"a\":[1,1.5,null,{\"b\":true}],\"é\":\"x\"}", "\"seq\":2");
        }
    }

    private static Map<String, ?> envelope(String document) {
        JsonBuffer buffer = new JsonBuffer();
        Row source = new SourceBlock(
                        "elasticsearch", new Origin("p", "", "i"), 1, SourceBlock.Moment.outsideTheLog(0), buffer)
                .with(2);
        return Envelope.untyped(Op.READ, document.getBytes(UTF_8), source, 3, buffer);
    }

    private static String written(Object value) {
        return new String(new MillraceConverter().fromConnectData("t", null, value), UTF_8);
    }
}
