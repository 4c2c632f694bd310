package dev.millrace.core;

import java.util.IdentityHashMap;
import java.util.function.Function;
import org.apache.kafka.connect.data.Schema;

/** Keeps what was computed for each schema. Identity is tried first, since hashing a schema walks it. Not thread-safe. */
public final class SchemaCache<V> {
    private static final int CAPACITY = 16_384;

    private final BoundedCache<Schema, V> byIdentity = new BoundedCache<>(CAPACITY, new IdentityHashMap<>());
    private final Function<Schema, V> byEquality;

    public SchemaCache(Function<Schema, V> compute) {
        BoundedCache<Schema, V> cache = new BoundedCache<>(CAPACITY);
        byEquality = schema -> cache.get(schema, compute);
    }

    public V get(Schema schema) {
        return byIdentity.get(schema, byEquality);
    }
}
