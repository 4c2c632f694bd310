package dev.millrace.source.emit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import dev.millrace.core.Envelope;
import dev.millrace.core.Origin;
import dev.millrace.core.Row;
import dev.millrace.core.RowType;
import dev.millrace.core.TopicNaming;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * A table's topic, and the schemas of its records.
 *
 * @param ownTopic the topic that the table would have if it shared none
 * @param isTyped false for documents of any shape, whose records' values have no schema
 */
public record TopicSchema(
        Origin origin,
        String topic,
        String ownTopic,
        RowType keyType,
        RowType rowType,
        Envelope envelope,
        Schema markerKeySchema,
        boolean isTyped) {
    private static final String MARKER_FIELD = "__millrace_marker";
    private static final Pattern NOT_AVRO = Pattern.compile("\\W");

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
        String ownTopic = TopicNaming.unshared(topic, origin);
        String stem =
                Stream.of(ownTopic.split("\\.", -1)).map(TopicSchema::avroName).collect(joining("."));
        Supplier<SchemaBuilder> key = () -> {
            SchemaBuilder columns = keyFields.apply(SchemaBuilder.struct().name(stem + ".Key"));
            return ownTopic.equals(topic)
                    ? columns
                    : columns.field(TopicNaming.KEY_FIELD, Schema.OPTIONAL_STRING_SCHEMA);
        };
        Schema markerKey =
                key.get().field(MARKER_FIELD, Schema.OPTIONAL_STRING_SCHEMA).build();
        Schema row = (rowFields == null ? Envelope.row(stem) : rowFields.apply(Envelope.row(stem))).build();
        RowType rowType = new RowType(row);
        Envelope envelope = new Envelope(stem, rowType.schema());
        return new TopicSchema(
                origin,
                topic,
                ownTopic,
                new RowType(key.get().build()),
                rowType,
                envelope,
                markerKey,
                rowFields != null);
    }

    public boolean isShared() {
        return !topic.equals(ownTopic);
    }

    /** Returns the key of a row's records. */
    Row key(RowKey columns) {
        byte[] json = columns.json();
        if (isShared()) {
            byte[] end = (",\"" + TopicNaming.KEY_FIELD + "\":\"" + ownTopic + "\"}").getBytes(US_ASCII);
            json = Arrays.copyOf(json, json.length - 1 + end.length);
            System.arraycopy(end, 0, json, json.length - end.length, end.length);
        }
        return keyType.fromJson(json);
    }

    /** A key that no row has. Its schema is that of the rows' keys with one more optional field, which Avro allows. */
    public Struct markerKey(String token) {
        return new Struct(markerKeySchema).put(MARKER_FIELD, token);
    }

    private static String avroName(String part) {
        String legal = NOT_AVRO.matcher(part).replaceAll("_");
        return legal.isEmpty() || Character.isDigit(legal.charAt(0)) ? "_" + legal : legal;
    }
}
