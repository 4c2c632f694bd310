package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.Json;
import dev.millrace.core.JsonCodec;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SchemaCache;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Edits a row step by step, as Logstash's filters do. A step can depend on the row's values, so the result has no
 * schema.
 */
public final class EditFields<R extends ConnectRecord<R>> extends RowTransform<R> {
    private static final String STEPS = "steps";
    private static final String KEY = "key";

    @Override
    void define(TransformSettings settings) {
        settings.text(
                        STEPS,
                        TransformSettings.REQUIRED,
                        EditStepParser::parse,
                        "A JSON list of steps, in either kind of quotes, such as `[['rename', 'lat', '[place][lat]']]`.")
                .text(
                        KEY,
                        "",
                        text -> LogstashTemplate.parse(text).compile(),
                        "Text over the edited row that becomes the key, such as `book-%{id}`. Only for the polling"
                                + " source's records, which have no deletes.");
    }

    @Override
    Action<R> action(ParsedSettings config) {
        Consumer<LogstashEvent> steps = EditStepParser.parse(config.getString(STEPS));
        LogstashTemplate key = LogstashTemplate.parse(config.getString(KEY));
        Function<LogstashEvent, String> keyText = key.compile();
        SchemaCache<JsonCodec> forms = new SchemaCache<>(JsonCodec::of);
        return record -> {
            boolean isChange = Envelope.is(record.value());
            if (!isChange && HeaderNames.isSignal(record)) {
                return record;
            }
            JsonCodec form = record.value() instanceof Struct struct ? forms.get(struct.schema()) : JsonCodec.of(null);
            Map<String, @Nullable Object> copy = LogstashEvent.asObject(read(FieldValues.json(form, record.value())));
            if (isChange) {
                editOldImage(copy, steps);
            }
            Object image = isChange ? copy.get(Envelope.AFTER) : copy;
            LogstashEvent row = image == null ? null : new LogstashEvent(LogstashEvent.asObject(image));
            if (row != null) {
                steps.accept(row);
            }
            R edited = withValue(record, copy);
            if (key.parts().isEmpty() || HeaderNames.isSignal(record)) {
                return edited;
            }
            return withKey(edited, keyText.apply(requireValues(row, key)));
        };
    }

    /** The change that corrects or deletes a bad row must get through. */
    private static void editOldImage(Map<String, @Nullable Object> change, Consumer<LogstashEvent> steps) {
        try {
            if (change.get(Envelope.BEFORE) instanceof Map<?, ?> before) {
                steps.accept(new LogstashEvent(LogstashEvent.asObject(before)));
            }
        } catch (InvalidRowException e) {
            change.put(Envelope.BEFORE, null);
        }
    }

    private static LogstashEvent requireValues(@Nullable LogstashEvent row, LogstashTemplate key) {
        if (row == null) {
            throw new InvalidRowException(
                    "is deleted, so it gives no key. Leave out " + KEY + ", and set the sink's id");
        }
        for (LogstashTemplate.Part part : key.parts()) {
            if (part instanceof LogstashTemplate.Value value && row.get(value.field()) == null) {
                throw new InvalidRowException("has no value in " + value.field() + ", which " + KEY + " needs");
            }
        }
        return row;
    }

    private static Object read(byte[] json) {
        try {
            return Json.MAPPER.readValue(json, Object.class);
        } catch (IOException e) {
            throw new InvalidRowException("is nested too deeply");
        }
    }
}
