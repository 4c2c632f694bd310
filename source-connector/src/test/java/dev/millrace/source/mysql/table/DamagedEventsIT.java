package dev.millrace.source.mysql.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.mysql.column.ValueWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A checksum normally catches damage. Without one, it must give well-formed rows or a clear error, and soon. */
@Timeout(300)
class DamagedEventsIT extends OnEachServer {
    private static final int TABLES = 30;
    private static final int TRIALS = 1500;

    private final ValueWriter out = new ValueWriter();

    @Test
    void damageNeverGivesMoreThanAClearError() throws Exception {
        int refused = 0;
        for (int seed = 0; seed < TABLES; seed++) {
            RandomTable source = new RandomTable(rig, seed);
            source.create();
            CapturedTable table = rig.table("t");
            List<Rig.Logged> events = rig.events(source.insert(3) + "; UPDATE t SET version = 2");
            Random random = new Random(seed);
            for (int trial = 0; trial < TRIALS; trial++) {
                Rig.Logged event = events.get(random.nextInt(events.size()));
                boolean inMap = trial % 5 == 0;
                byte[] map = inMap ? damaged(event.mapBody(), random) : event.mapBody();
                byte[] rows = inMap ? body(event) : damaged(body(event), random);
                List<RowImage> images = new ArrayList<>();
                if (!decode(table, map, event.rows().type(), rows, images)) {
                    refused++;
                }
                images.forEach(image -> assertWellFormed(table, image));
            }
        }
        assertThat(refused).isBetween(TABLES * TRIALS / 10, TABLES * TRIALS - 1);
    }

    @Test
    void aTruncatedEventGivesOnlyItsWholeRows() throws Exception {
        for (int seed = 0; seed < TABLES; seed++) {
            RandomTable source = new RandomTable(rig, seed);
            source.create();
            CapturedTable table = rig.table("t");
            Rig.Logged event = rig.events(source.insert(3)).get(0);
            byte[] body = body(event);
            List<RowImage> all = new ArrayList<>();
            assertThat(decode(table, event.mapBody(), event.rows().type(), body, all))
                    .isTrue();
            int accepted = 0;
            for (int length = 0; length < body.length; length += 1 + length / 500) {
                List<RowImage> some = new ArrayList<>();
                accepted +=
                        decode(table, event.mapBody(), event.rows().type(), Arrays.copyOf(body, length), some) ? 1 : 0;
                assertThat(Rig.whole(some)).isEqualTo(Rig.whole(all.subList(0, some.size())));
            }
            assertThat(accepted).as("cuts that fall between rows").isLessThanOrEqualTo(all.size());
        }
    }

    private boolean decode(CapturedTable table, byte[] map, int type, byte[] rows, List<RowImage> images) {
        try {
            Optional<RowsDecoder> decoder = table.decoder(TableMap.parse(map, 0, map.length));
            decoder.ifPresent(fitting -> fitting.decode(
                    new RowsEvent(type, rows, 0, rows.length),
                    out,
                    (before, after) ->
                            Stream.of(before, after).filter(Objects::nonNull).forEach(images::add)));
            return decoder.isPresent();
        } catch (DataException e) {
            assertThat(e)
                    .hasMessageMatching("A (table map|rows event of d.t) .* near byte \\d+ of its body.*")
                    .hasNoCause();
            return false;
        }
    }

    private static void assertWellFormed(CapturedTable table, RowImage image) {
        if (image.key() != null) {
            assertThat(RandomColumn.json(image.key().toString()))
                    .hasSize(table.keyColumns().size());
        }
        if (image.json() != null) {
            assertThat(RandomColumn.json(Rig.text(image.json())))
                    .hasSize(table.columnNames().size());
        }
    }

    private static byte[] body(Rig.Logged event) {
        RowsEvent rows = event.rows();
        return Arrays.copyOfRange(rows.data(), rows.offset(), rows.offset() + rows.length());
    }

    private static byte[] damaged(byte[] sound, Random random) {
        byte[] bytes =
                Arrays.copyOf(sound, random.nextInt(8) == 0 ? 1 + random.nextInt(sound.length + 8) : sound.length);
        for (int hits = 1 + random.nextInt(3); hits > 0; hits--) {
            int at = random.nextInt(bytes.length);
            switch (random.nextInt(3)) {
                case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                case 1 -> bytes[at] = (byte) random.nextInt();
                default -> Arrays.fill(bytes, at, Math.min(bytes.length, at + 4), (byte) -random.nextInt(2));
            }
        }
        return bytes;
    }
}
