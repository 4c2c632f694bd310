package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.MillraceVersion;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.TopicNaming;
import dev.millrace.transforms.value.FieldValues;
import dev.millrace.transforms.value.InvalidRowException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.transforms.Transformation;
import org.jspecify.annotations.Nullable;

/** The base of every transform. It parses the settings, skips tombstones and other tables, and reports errors. */
abstract class RowTransform<R extends ConnectRecord<R>> implements Transformation<R>, Versioned {
    /** Transforms a record whose value is a struct or a map. A null result drops the record. */
    interface Action<R> {
        @Nullable
        R apply(R record);
    }

    private static final Schema KEY_IN_SHARED_TOPIC = SchemaBuilder.struct()
            .name("dev.millrace.SharedTopicKey")
            .field("id", Schema.STRING_SCHEMA)
            .field(TopicNaming.KEY_FIELD, Schema.STRING_SCHEMA)
            .build();

    private TransformScope scope = new TransformScope("");
    private Action<R> action = record -> {
        throw new IllegalStateException("The transform is not configured.");
    };

    /** Declares the transform's own settings. */
    abstract void define(TransformSettings settings);

    /** Builds the action, or throws {@link IllegalArgumentException} if the settings do not fit together. */
    abstract Action<R> action(ParsedSettings config);

    @Override
    public String version() {
        return MillraceVersion.CURRENT;
    }

    @Override
    public ConfigDef config() {
        return definition(values -> {
            ParsedSettings config = new ParsedSettings(definition(unchecked -> {}), asText(values));
            if (config.count() == 0) {
                action(config);
            }
        });
    }

    @Override
    public void configure(Map<String, ?> given) {
        ParsedSettings config = parse(given);
        scope = TransformScope.of(config);
        action = action(config);
    }

    @Override
    public @Nullable R apply(R record) {
        if (record.value() == null || !isInScope(record)) {
            return record;
        }
        try {
            if (record.value() instanceof Struct || record.value() instanceof Map<?, ?>) {
                return action.apply(record);
            }
            throw new InvalidRowException("is neither a struct nor a map. Use a converter that reads fields");
        } catch (InvalidRowException e) {
            // An error policy could drop a marker or a heartbeat, and neither holds a row to transform.
            if (HeaderNames.isSignal(record)) {
                return record;
            }
            String key = record.key() == null ? "null" : FieldValues.text(record.key());
            throw new DataException("%s: the row of %s with key %s %s."
                    .formatted(getClass().getSimpleName(), TransformScope.nameOf(record), key, e.getMessage()));
        }
    }

    @Override
    public void close() {}

    ParsedSettings parse(Map<String, ?> given) {
        return new ParsedSettings(config(), asText(given)).throwIfAny();
    }

    boolean isInScope(R record) {
        return scope.includes(record);
    }

    /** In a topic that tables share, the new key goes on naming its table. */
    R withKey(R record, String key) {
        Struct shared = Envelope.field(record.key(), TopicNaming.KEY_FIELD) instanceof String table
                ? new Struct(KEY_IN_SHARED_TOPIC).put("id", key).put(TopicNaming.KEY_FIELD, table)
                : null;
        return record.newRecord(
                record.topic(),
                record.kafkaPartition(),
                shared == null ? Schema.STRING_SCHEMA : KEY_IN_SHARED_TOPIC,
                shared == null ? key : shared,
                record.valueSchema(),
                record.value(),
                record.timestamp());
    }

    R withValue(R record, @Nullable Object value) {
        return withValue(record, value, record.headers());
    }

    /** Replaces the value by one without a source block, and moves the record's seq and origin to the headers. */
    R withValueAndStamp(R record, @Nullable Object value) {
        Headers headers = record.headers();
        SeqStamp stamp = SeqStamp.of(record);
        if (stamp != null && headers.lastWithName(HeaderNames.SEQ) == null) {
            headers = headers.duplicate();
            stamp.addTo(headers);
        }
        return withValue(record, value, headers);
    }

    R withValue(R record, @Nullable Object value, Headers headers) {
        Schema schema = value instanceof Struct struct ? struct.schema() : null;
        return record.newRecord(
                record.topic(),
                record.kafkaPartition(),
                record.keySchema(),
                record.key(),
                schema,
                value,
                record.timestamp(),
                headers);
    }

    private ConfigDef definition(Consumer<Map<String, ?>> jointCheck) {
        TransformSettings settings = new TransformSettings(jointCheck);
        define(settings);
        TransformScope.define(settings);
        return settings.definition();
    }

    private static Map<String, String> asText(Map<String, ?> settings) {
        Map<String, String> texts = new HashMap<>();
        settings.forEach((name, value) ->
                texts.put(name, value instanceof Password secret ? secret.value() : Objects.toString(value, null)));
        return texts;
    }
}
