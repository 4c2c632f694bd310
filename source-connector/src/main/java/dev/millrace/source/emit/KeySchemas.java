package dev.millrace.source.emit;

import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** What the key converter and its schema registry demand of the keys of heartbeats and markers. */
public enum KeySchemas {
    /** A key may lack a schema. A heartbeat's then has none, so that transforms of keys let it pass. */
    OPTIONAL,
    /** Protobuf needs a named schema for each key. */
    REQUIRED,
    /**
     * So does JSON Schema, where by default a later version may lose a field but not gain one. A marker's key has one
     * more than a row's, so it must be registered first.
     */
    OPEN;

    private static final String PARTITION = "partition";
    private static final Schema HEARTBEAT_KEY = SchemaBuilder.struct()
            .name("dev.millrace.HeartbeatKey")
            .field(PARTITION, Schema.STRING_SCHEMA)
            .build();

    static KeySchemas of(String converter) {
        return converter.contains("JsonSchema") ? OPEN : converter.contains("Protobuf") ? REQUIRED : OPTIONAL;
    }

    Object heartbeatKey(Map<String, ?> partition) {
        return this == OPTIONAL
                ? partition
                : new Struct(HEARTBEAT_KEY).put(PARTITION, new TreeMap<>(partition).toString());
    }
}
