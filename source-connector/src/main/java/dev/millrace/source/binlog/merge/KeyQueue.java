package dev.millrace.source.binlog.merge;

import dev.millrace.source.emit.RowKey;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A queue of distinct keys that counts the memory that they hold. */
final class KeyQueue {
    private static final int OVERHEAD = 80;

    private Set<RowKey> keys = new LinkedHashSet<>();
    private long bytes;

    void addAll(Collection<RowKey> more) {
        for (RowKey key : more) {
            bytes += keys.add(key) ? cost(key) : 0;
        }
    }

    void remove(RowKey key) {
        bytes -= keys.remove(key) ? cost(key) : 0;
    }

    List<RowKey> take(int count) {
        List<RowKey> first = keys.stream().limit(count).toList();
        first.forEach(this::remove);
        return first;
    }

    void clear() {
        keys = new LinkedHashSet<>(); // A cleared set would keep its large hash table.
        bytes = 0;
    }

    boolean isEmpty() {
        return keys.isEmpty();
    }

    long bytes() {
        return bytes;
    }

    Stream<RowKey> stream() {
        return keys.stream();
    }

    private static long cost(RowKey key) {
        return (long) key.json().length + OVERHEAD;
    }
}
