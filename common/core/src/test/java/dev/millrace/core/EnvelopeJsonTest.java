package dev.millrace.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Random;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class EnvelopeJsonTest {
    private static final Schema ROW =
            Envelope.row("t").field("id", Schema.OPTIONAL_INT32_SCHEMA).build();

    private final RowType rows = new RowType(ROW);
    private final Envelope envelope = new Envelope("t", ROW);
    private final JsonCodec codec = JsonCodec.of(envelope.schema());
    private final JsonBuffer buffer = new JsonBuffer();

    @Test
    void givesTheGeneratorsBytesWhateverATransformHasChanged() throws IOException {
        SourceBlock block = new SourceBlock(
                "mysql", new Origin("main", "shop", "t"), 1, SourceBlock.Moment.outsideTheLog(5), buffer);
        int joined = 0;
        for (int seed = 0; seed < 2_000; seed++) {
            Random random = new Random(seed * 7919L);
            Op op = Op.values()[random.nextInt(Op.values().length)];
            Row change = envelope.of(
                    op, row(random), row(random), block.with(seed), random.nextLong() >> random.nextInt(Long.SIZE));
            switch (random.nextInt(8)) {
                case 0 -> change.put(Envelope.OP, "\"");
                case 1 -> change.put(Envelope.OP, "up");
                case 2 -> change.put(Envelope.TS_MS, null);
                default -> {}
            }
            joined += EnvelopeJson.of(change.values()) == null ? 0 : 1;
            buffer.start();
            codec.write(change, buffer);
            byte[] generated = buffer.take();

            assertThat(codec.toJson(change, buffer)).as("seed %d", seed).isEqualTo(generated);
        }
        assertThat(joined).isBetween(200, 1_800);
    }

    private @Nullable Row row(Random random) {
        Row row = rows.fromJson(("{\"id\":" + random.nextInt() + "}").getBytes(UTF_8));
        if (random.nextInt(4) == 0) {
            row.put("id", 7);
        }
        return random.nextInt(4) == 0 ? null : row;
    }
}
