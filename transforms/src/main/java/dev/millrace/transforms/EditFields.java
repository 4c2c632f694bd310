package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import dev.millrace.core.Form;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.Json;
import dev.millrace.core.SchemaCache;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.config.AbstractConfig;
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
    void define(Settings settings) {
        settings.text(
                        STEPS,
                        Settings.REQUIRED,
                        Steps::parse,
                        "A JSON list of steps, in either kind of quotes, such as `[['rename', 'lat', '[place][lat]']]`.")
                .text(
                        KEY,
                        "",
                        text -> Phrase.parse(text).compile(),
                        "Text over the edited row that becomes the key, such as `book-%{id}`. Only for the polling"
                                + " source's records, which have no deletes.");
    }

    @Override
    Action<R> action(AbstractConfig config) {
        Consumer<Draft> steps = Steps.parse(config.getString(STEPS));
        Phrase key = Phrase.parse(config.getString(KEY));
        Function<Draft, String> keyText = key.compile();
        SchemaCache<Form> forms = new SchemaCache<>(Form::of);
        return record -> {
            boolean isChange = Envelope.is(record.value());
            if (!isChange && HeaderNames.isSignal(record)) {
                return record;
            }
            Form form = record.value() instanceof Struct struct ? forms.get(struct.schema()) : Form.of(null);
            Map<String, @Nullable Object> copy = Draft.asObject(read(Values.json(form, record.value())));
            if (isChange) {
                editOldImage(copy, steps);
            }
            Object image = isChange ? copy.get(Envelope.AFTER) : copy;
            Draft row = image == null ? null : new Draft(Draft.asObject(image));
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
    private static void editOldImage(Map<String, @Nullable Object> change, Consumer<Draft> steps) {
        try {
            if (change.get(Envelope.BEFORE) instanceof Map<?, ?> before) {
                steps.accept(new Draft(Draft.asObject(before)));
            }
        } catch (InvalidRowException e) {
            change.put(Envelope.BEFORE, null);
        }
    }

    private static Draft requireValues(@Nullable Draft row, Phrase key) {
        if (row == null) {
            throw new InvalidRowException(
                    "is deleted, so it gives no key. Leave out " + KEY + ", and set the sink's id");
        }
        for (Phrase.Part part : key.parts()) {
            if (part instanceof Phrase.Value value && row.get(value.field()) == null) {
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
