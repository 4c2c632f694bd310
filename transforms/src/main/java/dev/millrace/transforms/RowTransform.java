package dev.millrace.transforms;

import dev.millrace.core.HeaderNames;
import dev.millrace.core.MillraceVersion;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SeqStamp;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.transforms.Transformation;
import org.jspecify.annotations.Nullable;

/** What all transforms share: their settings, the records that they pass over, and how they fail. */
abstract class RowTransform<R extends ConnectRecord<R>> implements Transformation<R>, Versioned {
    /** Gets a record whose value is a struct or a map; null drops it. */
    interface Action<R> {
        @Nullable
        R apply(R record);
    }

    private TransformScope tables = new TransformScope("");
    private Action<R> action = record -> {
        throw new IllegalStateException("The transform is not configured.");
    };

    abstract void define(TransformSettings settings);

    abstract Action<R> action(ParsedSettings config);

    @Override
    public String version() {
        return MillraceVersion.CURRENT;
    }

    @Override
    public ConfigDef config() {
        return settings().definition();
    }

    @Override
    public void configure(Map<String, ?> given) {
        ParsedSettings config = parse(given);
        tables = new TransformScope(config.getString(TransformScope.SETTING));
        action = action(config);
    }

    @Override
    public @Nullable R apply(R record) {
        if (record.value() == null || !concerns(record)) {
            return record;
        }
        try {
            if (record.value() instanceof Struct || record.value() instanceof Map<?, ?>) {
                return action.apply(record);
            }
            throw new InvalidRowException("is neither a struct nor a map. Use a converter that reads fields");
        } catch (InvalidRowException e) {
            // An error policy could drop a signal, and it holds no row that needs the transform.
            if (HeaderNames.isSignal(record)) {
                return record;
            }
            throw new DataException("%s: the row of %s with key %s %s."
                    .formatted(
                            getClass().getSimpleName(), TransformScope.nameOf(record), keyOf(record), e.getMessage()));
        }
    }

    @Override
    public void close() {}

    ParsedSettings parse(Map<String, ?> given) {
        return settings().parse(given);
    }

    boolean concerns(R record) {
        return tables.include(record);
    }

    R withKey(R record, String key) {
        return record.newRecord(
                record.topic(),
                record.kafkaPartition(),
                Schema.STRING_SCHEMA,
                key,
                record.valueSchema(),
                record.value(),
                record.timestamp());
    }

    R withValue(R record, @Nullable Object value) {
        return withValue(record, value, record.headers());
    }

    /** For a value that has lost its source block: the record's place in the order moves to the headers. */
    R withValueAndStamp(R record, @Nullable Object value) {
        Headers headers = record.headers();
        SeqStamp stamp = SeqStamp.of(record);
        if (stamp != null && headers.lastWithName(HeaderNames.SEQ) == null) {
            headers = headers.duplicate();
            stamp.addTo(headers);
        }
        return withValue(record, value, headers);
    }

    private R withValue(R record, @Nullable Object value, Headers headers) {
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

    private TransformSettings settings() {
        TransformSettings settings = new TransformSettings();
        define(settings);
        return settings.text(
                TransformScope.SETTING,
                "",
                TransformScope::new,
                "Regular expressions over `db.table`, separated by commas. Empty means every table.");
    }

    private static String keyOf(ConnectRecord<?> record) {
        return record.key() == null ? "null" : FieldValues.textOf(null).apply(record.key());
    }
}
