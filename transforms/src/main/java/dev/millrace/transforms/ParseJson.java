package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.ValueKind;
import dev.millrace.transforms.value.FieldConversion;
import dev.millrace.transforms.value.FieldValues;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Turns text that holds JSON into the JSON itself. */
public final class ParseJson<R extends ConnectRecord<R>> extends FieldTransform<R> {
    @Override
    void define(TransformSettings settings) {
        OnInvalid.define(settings.fields("The text fields to parse, separated by commas."));
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        FieldConversion.Planner planner = input -> FieldConversion.ofText(input, ValueKind.JSON.builder(), text -> {
            Object parsed = text.isBlank() ? null : FieldValues.parseJson(text);
            return input == null ? parsed : FieldValues.printJson(parsed);
        });
        TransformSettings.fields(config).forEach(field -> row.convert(field, row.guard(field, planner)));
    }
}
