package dev.millrace.transforms.compat;

import dev.millrace.core.Envelope;
import dev.millrace.core.Json;
import dev.millrace.core.JsonCodec;
import dev.millrace.core.SchemaCache;
import dev.millrace.transforms.value.FieldValues;
import dev.millrace.transforms.value.InvalidRowException;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of {@code EditFields} on a copy of each row. A step can depend on the row's values, so the steps cannot
 * be planned once for a schema as the other transforms' rules are. Not thread-safe.
 */
public final class LogstashEditor {
    private final SchemaCache<JsonCodec> codecs = new SchemaCache<>(JsonCodec::of);
    private final EditStepParser.Step steps;

    public LogstashEditor(String steps) {
        this.steps = EditStepParser.parse(steps);
    }

    /** Returns an edited copy of a plain row, or of a change with both its images. */
    public Map<String, @Nullable Object> edit(Object value) {
        Map<String, @Nullable Object> copy = copyOf(value);
        if (!Envelope.is(value)) {
            editRow(copy);
            return copy;
        }
        try {
            editRow(copy.get(Envelope.BEFORE));
        } catch (InvalidRowException e) {
            copy.put(Envelope.BEFORE, null); // The change that corrects or deletes a bad row must get through.
        }
        editRow(copy.get(Envelope.AFTER));
        return copy;
    }

    /** Returns a function that makes a key of an edited row, and refuses a row that lacks one of the key's values. */
    public static Function<@Nullable Object, String> key(String text) {
        LogstashTemplate template = LogstashTemplate.parse(text);
        Function<LogstashEvent, String> render = template.compile();
        return row -> {
            if (row == null) {
                throw new InvalidRowException("is deleted, so it gives no key. Leave out key, and set the sink's id");
            }
            LogstashEvent event = new LogstashEvent(LogstashEvent.asObject(row));
            for (LogstashTemplate.Part part : template.parts()) {
                if (part instanceof LogstashTemplate.Value value && event.get(value.field()) == null) {
                    throw new InvalidRowException("has no value in " + value.field() + ", which key needs");
                }
            }
            return render.apply(event);
        };
    }

    private void editRow(@Nullable Object row) {
        if (row instanceof Map<?, ?>) {
            steps.apply(new LogstashEvent(LogstashEvent.asObject(row)));
        }
    }

    private Map<String, @Nullable Object> copyOf(Object value) {
        JsonCodec codec = value instanceof Struct struct ? codecs.get(struct.schema()) : JsonCodec.of(null);
        try {
            return LogstashEvent.asObject(Json.MAPPER.readValue(FieldValues.json(codec, value), Object.class));
        } catch (IOException e) {
            throw new InvalidRowException("is nested too deeply");
        }
    }
}
