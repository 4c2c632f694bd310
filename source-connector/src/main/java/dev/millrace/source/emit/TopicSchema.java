package dev.millrace.source.emit;

import dev.millrace.core.Envelope;
import dev.millrace.core.Origin;
import dev.millrace.core.RowType;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** A topic, where its records come from, and their schemas. Immutable. */
public final class TopicSchema {
    private static final String MARKER_FIELD = "__millrace_marker";

    private final Origin origin;
    private final String topic;
    private final RowType keyType;
    private final RowType rowType;
    private final Envelope envelope;
    private final Schema markerKey;
    private final boolean typed;

    /** The key's fields must all be optional, so that a marker's key can leave them empty. */
    public TopicSchema(
            Origin origin,
            String topic,
            UnaryOperator<SchemaBuilder> keyFields,
            UnaryOperator<SchemaBuilder> rowFields) {
        this(origin, topic, keyFields, rowFields, true);
    }

    /** For documents of any shape, whose records' values have no schema. */
    public TopicSchema(Origin origin, String topic, UnaryOperator<SchemaBuilder> keyFields) {
        this(origin, topic, keyFields, UnaryOperator.identity(), false);
    }

    private TopicSchema(
            Origin origin,
            String topic,
            UnaryOperator<SchemaBuilder> keyFields,
            UnaryOperator<SchemaBuilder> rowFields,
            boolean typed) {
        this.typed = typed;
        this.origin = origin;
        this.topic = topic;
        String stem = TopicNaming.schemaStem(topic);
        keyType = new RowType(
                keyFields.apply(SchemaBuilder.struct().name(stem + ".Key")).build());
        rowType = new RowType(rowFields.apply(Envelope.row(stem)).build());
        envelope = new Envelope(stem, rowType.schema());
        markerKey = keyFields
                .apply(SchemaBuilder.struct().name(stem + ".Key"))
                .field(MARKER_FIELD, Schema.OPTIONAL_STRING_SCHEMA)
                .build();
    }

    boolean isTyped() {
        return typed;
    }

    public Origin origin() {
        return origin;
    }

    public String topic() {
        return topic;
    }

    public RowType keyType() {
        return keyType;
    }

    public RowType rowType() {
        return rowType;
    }

    public Envelope envelope() {
        return envelope;
    }

    /** A key that no row has. Its schema is that of the rows' keys with one more optional field, which Avro allows. */
    public Struct markerKey(String token) {
        return new Struct(markerKey).put(MARKER_FIELD, token);
    }
}
