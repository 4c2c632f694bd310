package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.ParsedSettings;
import dev.millrace.transforms.compat.LogstashEditor;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.jspecify.annotations.Nullable;

/** Edits a row step by step, as Logstash's filters do. Steps depend on the row's values, so the result has no schema. */
public final class EditFields<R extends ConnectRecord<R>> extends RowTransform<R> {
    private static final String STEPS = "steps";
    private static final String KEY = "key";

    @Override
    void define(TransformSettings settings) {
        settings.required(
                        STEPS,
                        LogstashEditor::new,
                        "A JSON list of steps, in either kind of quotes, such as `[['rename', 'lat', '[place][lat]']]`.")
                .optional(
                        KEY,
                        "",
                        LogstashEditor::key,
                        "Text over the edited row that becomes the key, such as `book-%{id}`. Only for the polling"
                                + " source's records, which have no deletes.");
    }

    @Override
    Action<R> action(ParsedSettings config) {
        LogstashEditor editor = new LogstashEditor(config.text(STEPS));
        Function<@Nullable Object, String> key =
                config.text(KEY).isEmpty() ? null : LogstashEditor.key(config.text(KEY));
        return record -> {
            boolean isChange = Envelope.is(record.value());
            if (HeaderNames.isSignal(record)) {
                return isChange ? withValue(record, editor.edit(record.value())) : record;
            }
            Map<String, @Nullable Object> value = editor.edit(record.value());
            R edited = withValue(record, value);
            return key == null ? edited : withKey(edited, key.apply(isChange ? value.get(Envelope.AFTER) : value));
        };
    }
}
