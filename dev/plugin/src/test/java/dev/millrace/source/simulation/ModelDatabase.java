package dev.millrace.source.simulation;

import static java.util.Map.entry;

import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.mysql.connection.TableId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Tables of numbers and their log. Like MySQL, it logs a transaction some time before a SELECT can see it. */
public final class ModelDatabase {
    public static final List<TableId> TABLES = List.of(new TableId("db", "a"), new TableId("db", "b"));
    static final int KEYS = 8;
    static final int DROPPED = 0;

    private final Random random;
    private final List<Entry> log = new ArrayList<>();
    private final List<Map<TableId, Content>> states = new ArrayList<>();
    private final Set<TableId> hidden = new HashSet<>();
    /** The rows with keys below this are never deleted, so that a sweep has live rows to get wrong. */
    private final int lastingKeys;

    private int visible;
    private int purged;
    private int lastValue;

    ModelDatabase(Random random) {
        this.random = random;
        lastingKeys = random.nextBoolean() ? KEYS / 2 : 0;
        Map<TableId, Content> first = new HashMap<>();
        TABLES.forEach(table -> first.put(table, new Content(1, randomRows(table))));
        states.add(first);
    }

    public static BinlogPoint point(int entries) {
        return new BinlogPoint("log", entries + 4L);
    }

    public static int entries(BinlogPoint point) {
        return (int) point.offset() - 4;
    }

    public int end() {
        return log.size();
    }

    public Entry entry(int index) {
        return log.get(index);
    }

    public boolean isPurged(int index) {
        return index < purged;
    }

    /** With the transactions that are logged and not yet committed. */
    public Content latest(TableId table) {
        return states.get(end()).get(table);
    }

    Content committed(TableId table) {
        return states.get(visible).get(table);
    }

    boolean hasCommitted(BinlogPoint point) {
        return visible >= entries(point);
    }

    int committedEntries() {
        return visible;
    }

    void commitOne() {
        visible = Math.min(end(), visible + 1);
    }

    /** Whether the user has lost the grant, so that the server neither lists the table nor says if it exists. */
    public boolean isHidden(TableId table) {
        return hidden.contains(table);
    }

    void revokeOrGrant() {
        TableId table = TABLES.get(random.nextInt(TABLES.size()));
        if (!hidden.remove(table)) {
            hidden.add(table);
        }
    }

    void revoke(TableId table) {
        hidden.add(table);
    }

    void grantAll() {
        hidden.clear();
    }

    /** Whether this statement is a DROP. */
    public boolean drops(int index) {
        return !states.get(index + 1).get(log.get(index).table).exists();
    }

    /** Whether the table was dropped by some statement so far. */
    public boolean wasEverDropped(TableId table) {
        return states.stream().anyMatch(state -> !state.get(table).exists());
    }

    /** Whether the row has been there ever since the log had this many entries. */
    boolean hasExistedSince(int entries, TableId table, int key) {
        return states.subList(entries, states.size()).stream()
                .allMatch(state -> state.get(table).rows.containsKey(key));
    }

    void purge() {
        purged = end();
    }

    public void write() {
        TableId table = TABLES.get(random.nextInt(TABLES.size()));
        Content content = latest(table);
        int dice = random.nextInt(100);
        if (content.layout == DROPPED) {
            define(table, new Content(randomLayout(), new TreeMap<>()));
        } else if (dice < 84) {
            changeRow(table, dice < 60 ? Kind.ROW : Kind.PARTIAL_ROW);
        } else if (dice < 89) {
            visible = end();
            append(new Entry(Kind.STATEMENT, table, content.layout, 0, null, null), content.with(randomRows(table)));
        } else if (dice < 93 && lastingKeys == 0) {
            append(new Entry(Kind.TRUNCATE, table, content.layout, 0, null, null), content.with(new TreeMap<>()));
            visible = end();
        } else if (dice < 98 || lastingKeys > 0) {
            define(table, new Content(randomLayout(), randomRows(table)));
        } else {
            define(table, new Content(DROPPED, new TreeMap<>()));
        }
    }

    private void changeRow(TableId table, Kind kind) {
        int key = random.nextInt(KEYS);
        Content content = latest(table);
        Integer before = content.rows.get(key);
        if (!Objects.equals(before, committed(table).rows.get(key))) {
            visible = end(); // It waits for the row's lock.
        }
        Integer after = before != null && key >= lastingKeys && random.nextInt(3) == 0 ? null : nextValue(table, key);
        NavigableMap<Integer, Integer> rows = new TreeMap<>(content.rows);
        rows.compute(key, (unused, old) -> after);
        append(new Entry(kind, table, content.layout, key, before, after), content.with(rows));
    }

    private void define(TableId table, Content content) {
        append(new Entry(Kind.DDL, table, content.layout, 0, null, null), content);
        visible = end();
    }

    private void append(Entry entry, Content content) {
        Map<TableId, Content> state = new HashMap<>(states.get(end()));
        state.put(entry.table, content);
        states.add(state);
        log.add(entry);
    }

    /** So few that a table often returns to a layout that it had before. */
    private int randomLayout() {
        return 1 + random.nextInt(2);
    }

    private NavigableMap<Integer, Integer> randomRows(TableId table) {
        NavigableMap<Integer, Integer> rows = new TreeMap<>();
        IntStream.concat(IntStream.range(0, lastingKeys), random.ints(KEYS, 0, KEYS))
                .forEach(key -> rows.put(key, nextValue(table, key)));
        return rows;
    }

    /** A row often keeps its value or goes back to a recent one, so that passes meet documents that look unchanged. */
    private int nextValue(TableId table, int key) {
        List<Integer> earlier = states.stream()
                .map(state -> state.get(table).rows.get(key))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        int back = 1 + random.nextInt(3);
        return back > 2 || earlier.size() < back ? ++lastValue : earlier.get(earlier.size() - back);
    }

    public enum Kind {
        ROW,
        PARTIAL_ROW,
        STATEMENT,
        TRUNCATE,
        DDL
    }

    public record Entry(Kind kind, TableId table, int layout, int key, Integer before, Integer after) {}

    public record Content(int layout, NavigableMap<Integer, Integer> rows) {
        public boolean exists() {
            return layout != DROPPED;
        }

        Content with(NavigableMap<Integer, Integer> others) {
            return new Content(layout, others);
        }
    }
}
