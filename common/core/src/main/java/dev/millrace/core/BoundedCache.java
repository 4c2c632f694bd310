package dev.millrace.core;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A cache that forgets everything when it is full. That is rare, and so a hit needs no bookkeeping. */
public final class BoundedCache<K, V> {
    private final int capacity;
    private final Map<K, V> entries;

    /** Makes a thread-safe cache. */
    public BoundedCache(int capacity) {
        this(capacity, new ConcurrentHashMap<>());
    }

    BoundedCache(int capacity, Map<K, V> entries) {
        this.capacity = capacity;
        this.entries = entries;
    }

    public V get(K key, Function<K, V> compute) {
        V value = entries.get(key);
        if (value == null && entries.size() >= capacity) {
            entries.clear();
        }
        return value != null ? value : entries.computeIfAbsent(key, compute);
    }

    public @Nullable V getIfPresent(K key) {
        return entries.get(key);
    }
}
