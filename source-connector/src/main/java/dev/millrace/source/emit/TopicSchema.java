package dev.millrace.source.emit;

import dev.millrace.core.Envelope;
import dev.millrace.core.Origin;
import dev.millrace.core.RowType;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * A table's topic, and the schemas of its records.
 *
 * @param isTyped false for documents of any shape, whose records' values have no schema
 */
public record TopicSchema(
        Origin origin,
        String topic,
        RowType keyType,
        RowType rowType,
        Envelope envelope,
        Schema markerKeySchema,
        boolean isTyped) {
    private static final String MARKER_FIELD = "__millrace_marker";

    /**
     * Builds the schemas of a topic.
     *
     * @param keyFields must add only optional fields, so that a marker's key can leave them empty
     * @param rowFields null for documents of any shape
     */
    public static TopicSchema of(
            Origin origin,
            String topic,
            UnaryOperator<SchemaBuilder> keyFields,
            @Nullable UnaryOperator<SchemaBuilder> rowFields) {
        String stem = TopicNaming.schemaStem(topic);
        Supplier<SchemaBuilder> key =
                () -> keyFields.apply(SchemaBuilder.struct().name(stem + ".Key"));
        Schema markerKey =
                key.get().field(MARKER_FIELD, Schema.OPTIONAL_STRING_SCHEMA).build();
        Schema row = (rowFields == null ? Envelope.row(stem) : rowFields.apply(Envelope.row(stem))).build();
        RowType rowType = new RowType(row);
        Envelope envelope = new Envelope(stem, rowType.schema());
        return new TopicSchema(
                origin, topic, new RowType(key.get().build()), rowType, envelope, markerKey, rowFields != null);
    }

    /** A key that no row has. Its schema is that of the rows' keys with one more optional field, which Avro allows. */
    public Struct markerKey(String token) {
        return new Struct(markerKeySchema).put(MARKER_FIELD, token);
    }
}
