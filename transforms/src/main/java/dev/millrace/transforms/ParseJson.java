package dev.millrace.transforms;

import dev.millrace.core.Kind;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Turns text that holds JSON into the JSON itself. */
public final class ParseJson<R extends ConnectRecord<R>> extends FieldTransform<R> {
    @Override
    void define(Settings settings) {
        OnInvalid.define(settings.fields("The text fields to parse, separated by commas."));
    }

    @Override
    void describe(AbstractConfig config, Rule row) {
        Conversion.Planner planner = input -> !Values.mayBeText(input)
                ? null
                : Conversion.of(input, Kind.JSON.builder(), (value, onInvalid) -> {
                    if (!(value instanceof String text)) {
                        return value;
                    }
                    Object parsed = text.isBlank() ? null : JsonText.read(text);
                    return input == null ? parsed : JsonText.write(parsed);
                });
        Settings.fields(config).forEach(field -> row.convert(field, planner.guarding(field)));
    }
}
