package dev.millrace.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;

class SourceBlockCodecTest {
    private static final List<String> HEADS = List.of(
            "{\"table\":\"a\",\"run\":1,\"seq\":",
            "{\"table\":\"b\",\"run\":1,\"seq\":",
            "{\"table\":\"a\",\"seq\":4,\"run\":",
            "{\"table\":\"\\\",\\\"seq\\\":\",\"pos\":",
            "{ \"table\": \"a\", \"seq\": ",
            "{\"seq\":");
    private static final List<String> TAILS = List.of(
            "0}",
            "17}",
            "9223372036854775807}",
            "-3}",
            " 5 }",
            "null}",
            "6,\"pos\":7}",
            "9223372036854775808}",
            "1.5}",
            "07}",
            "\"8\"}",
            "}",
            "9");

    private final JsonCodec form = JsonCodec.of(SourceBlock.SCHEMA);

    @Test
    void aBlockReadsTheSameWhateverCameBeforeIt() {
        Random random = new Random(1);
        for (int round = 0; round < 5_000; round++) {
            String json = HEADS.get(random.nextInt(HEADS.size())) + TAILS.get(random.nextInt(TAILS.size()));
            assertThat(outcome(form, json)).as(json).isEqualTo(outcome(SourceBlock.TYPE, json));
        }
    }

    @Test
    void aChangeToOneBlockReachesNoOther() throws IOException {
        for (int seq = 1; seq <= 3; seq++) {
            Row block = read(form, HEADS.get(0) + seq + "}");
            assertThat(block).hasToString("Struct{table=a,run=1,seq=" + seq + "}");
            block.put("table", "changed");
        }
    }

    private static String outcome(JsonCodec form, String json) {
        try {
            Row block = read(form, json);
            return block + new String(form.toJson(block, new JsonBuffer()), UTF_8);
        } catch (IOException | DataException e) {
            return "refused";
        }
    }

    private static Row read(JsonCodec form, String json) throws IOException {
        return (Row) form.read(new JsonCursor(json.getBytes(UTF_8)));
    }
}
