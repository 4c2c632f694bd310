package dev.millrace.source.mysql.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.emit.RowKey;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Random tables and values. {@code -Dmillrace.seed} and {@code -Dmillrace.tables} choose others. */
class RandomTablesIT extends OnEachServer {
    private static final long FIRST_SEED = Long.getLong("millrace.seed", 1);
    private static final int TABLES = Integer.getInteger("millrace.tables", 60);
    private static final int ROWS = 20;
    private static final String[] AVRO_NAMES = {ColumnSettings.FIELD_NAMES, "avro_unicode"};

    @Test
    void readsAndEventsGiveWhatTheServerSays() {
        List<String> failures = new ArrayList<>();
        for (long seed = FIRST_SEED; seed < FIRST_SEED + TABLES && failures.size() < 8; seed++) {
            RandomTable table = new RandomTable(rig, seed);
            try {
                check(table);
            } catch (Exception | AssertionError e) {
                failures.add("%n%nSeed %d: %.4000s%n%.2000s".formatted(seed, e, table.definition()));
            }
        }
        assertThat(failures).isEmpty();
    }

    private void check(RandomTable random) throws Exception {
        random.create();
        List<RowImage> rows = rig.bothWays("t", random.insert(ROWS), AVRO_NAMES);
        CapturedTable table = rig.table("t", AVRO_NAMES);
        random.assertServerAgrees(table, rows);

        List<RowKey> keys = rows.stream().map(RowImage::key).toList();
        assertThat(rig.read(table, 3, AVRO_NAMES))
                .as("in small pages")
                .map(RowImage::key)
                .isEqualTo(keys);
        assertThat(keys).doesNotHaveDuplicates();
        assertThat(keys.stream().map(key -> table.parseKey(RandomColumn.json(key.toString()))))
                .as("parsed")
                .isEqualTo(keys);
        Rig.assertSame(rig.reader(AVRO_NAMES).byKeys(table, keys, Rig.PLENTY).rows(), rows);
        String middle = rig.reader(AVRO_NAMES)
                .next(table, null, null, (rows.size() + 1) / 2, Rig.PLENTY)
                .cursor();
        Rig.assertSame(
                rig.reader(AVRO_NAMES)
                        .next(table, null, middle, ROWS, Rig.PLENTY)
                        .rows(),
                rows.subList(0, (rows.size() + 1) / 2));
        Conversions.assertAllAgree(table, rows);

        List<Rig.Pair> updates = rig.changes(table, "UPDATE t SET version = 2");
        List<RowImage> updated = rig.read(table, ROWS, AVRO_NAMES);
        Rig.assertSame(updates.stream().map(Rig.Pair::before).toList(), rows);
        Rig.assertSame(updates.stream().map(Rig.Pair::after).toList(), updated);
        Rig.assertSame(
                rig.changes(table, "DELETE FROM t").stream()
                        .map(Rig.Pair::before)
                        .toList(),
                updated);
    }
}
