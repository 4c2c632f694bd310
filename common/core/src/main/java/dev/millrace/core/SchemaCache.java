package dev.millrace.core;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.connect.data.Schema;

/** Keeps what was worked out for each schema. It tries identity first, since hashing a schema walks it. For one thread. */
public final class SchemaCache<V> {
    private static final int LIMIT = 16_384;

    private final IdentityHashMap<Schema, V> byIdentity = new IdentityHashMap<>();
    private final Map<Schema, V> byEquality = new HashMap<>();
    private final Function<Schema, V> compute;

    public SchemaCache(Function<Schema, V> compute) {
        this.compute = compute;
    }

    public V get(Schema schema) {
        V value = byIdentity.get(schema);
        if (value == null) {
            if (byIdentity.size() >= LIMIT) {
                byIdentity.clear();
                byEquality.clear();
            }
            value = byEquality.get(schema);
            if (value == null) {
                value = compute.apply(schema);
                byEquality.put(schema, value);
            }
            byIdentity.put(schema, value);
        }
        return value;
    }
}
