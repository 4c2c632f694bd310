package dev.millrace.source.binlog.merge;

import dev.millrace.source.emit.Key;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Keys in order of arrival, and the memory that they hold. */
final class KeySet {
    private static final int OVERHEAD = 80;

    private Set<Key> keys = new LinkedHashSet<>();
    private long bytes;

    void addAll(Collection<Key> more) {
        for (Key key : more) {
            bytes += keys.add(key) ? cost(key) : 0;
        }
    }

    void remove(Key key) {
        bytes -= keys.remove(key) ? cost(key) : 0;
    }

    List<Key> take(int count) {
        List<Key> first = keys.stream().limit(count).toList();
        first.forEach(this::remove);
        return first;
    }

    void clear() {
        keys = new LinkedHashSet<>(); // A set that is emptied keeps its table.
        bytes = 0;
    }

    boolean isEmpty() {
        return keys.isEmpty();
    }

    long bytes() {
        return bytes;
    }

    Stream<Key> stream() {
        return keys.stream();
    }

    private static long cost(Key key) {
        return (long) key.json().length + OVERHEAD;
    }
}
