package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.ValueKind;
import dev.millrace.transforms.value.DateFormats;
import dev.millrace.transforms.value.FieldConversion;
import dev.millrace.transforms.value.FieldValues;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Turns epochs and formatted text into ISO 8601 instants, which the sink maps as dates. */
public final class ConvertDate<R extends ConnectRecord<R>> extends FieldTransform<R> {
    private static final String FROM = "from";
    private static final String LOCALE = "locale";

    @Override
    void define(TransformSettings settings) {
        settings.fields("The fields to convert, separated by commas.")
                .required(
                        FROM,
                        list -> new DateFormats(list, ZoneOffset.UTC, Locale.ENGLISH),
                        "The formats to try in turn, separated by commas: `epoch_second`, `epoch_milli`, `epoch_micro`,"
                                + " `iso8601` or a `java.time` pattern.")
                .timezone("The zone of values that name none, such as `Asia/Shanghai` or `+08:00`.")
                .optional(
                        LOCALE,
                        "en",
                        DateFormats::locale,
                        "The language of month and day names, such as `de` or `pt-BR`.")
                .optional(
                        TransformSettings.TARGET,
                        "",
                        FieldPath::parseAll,
                        "A field to write the instant to, beside the original. Empty converts in place.")
                .reportConflictsOn(TransformSettings.TARGET);
        OnInvalid.define(settings);
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        DateFormats formats = new DateFormats(
                config.text(FROM), TransformSettings.timezone(config), config.parse(LOCALE, DateFormats::locale));
        FieldConversion.Step read =
                value -> FieldValues.isBlank(value) ? null : formats.read(value).toString();
        FieldConversion.Planner toInstant = input -> FieldConversion.of(input, ValueKind.TIMESTAMP.builder(), read);
        String target = config.text(TransformSettings.TARGET);
        List<FieldPath> paths = TransformSettings.fields(config);
        if (target.isEmpty()) {
            paths.forEach(
                    field -> row.convert(field, row.guard(field, toInstant).throughArrays()));
            return;
        } else if (paths.size() != 1) {
            throw new IllegalArgumentException("A target takes one field. Use a transform for each.");
        }
        FieldPath field = paths.get(0);
        String name = field.nameBeside(FieldPath.parse(target));
        row.at(field.parent()).edit(fields -> {
            FieldList.Slot slot = fields.find(field.name());
            if (slot != null) {
                fields.put(slot.through(row.guard(field, toInstant).throughArrays())
                        .named(name));
            }
        });
    }
}
