package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SettingParsers;
import dev.millrace.core.ValueKind;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Turns epochs and formatted text into ISO 8601 instants, which the sink maps as dates. */
public final class ConvertDate<R extends ConnectRecord<R>> extends FieldTransform<R> {
    private static final String FROM = "from";
    private static final String LOCALE = "locale";

    @Override
    void define(TransformSettings settings) {
        settings.fields("The fields to convert, separated by commas.")
                .text(
                        FROM,
                        TransformSettings.REQUIRED,
                        list -> new DateFormats(list, ZoneOffset.UTC, Locale.ENGLISH),
                        "The formats to try in turn, separated by commas: `epoch_second`, `epoch_milli`, `epoch_micro`,"
                                + " `iso8601` or a `java.time` pattern.")
                .timezone("The zone of values that name none, such as `Asia/Shanghai` or `+08:00`.")
                .text(
                        LOCALE,
                        "en",
                        ConvertDate::locale,
                        "The language of month and day names, such as `de` or `pt-BR`.")
                .text(
                        TransformSettings.TARGET,
                        "",
                        FieldPath::parseAll,
                        "A field to write the instant to, beside the original. Empty converts in place.")
                .together(TransformSettings.TARGET, values -> {
                    if (values.get(TransformSettings.FIELDS) instanceof String fields
                            && values.get(TransformSettings.TARGET) instanceof String target
                            && !target.isEmpty()) {
                        List<FieldPath> paths = FieldPath.parseAll(fields);
                        if (paths.size() != 1) {
                            throw new IllegalArgumentException("A target takes one field. Use a transform for each.");
                        }
                        paths.get(0).nameBeside(FieldPath.parse(target));
                    }
                });
        OnInvalid.define(settings);
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        DateFormats formats = new DateFormats(
                config.getString(FROM),
                config.parse(TransformSettings.TIMEZONE, SettingParsers::zone),
                locale(config.getString(LOCALE)));
        FieldConversion.Planner toInstant = input -> FieldConversion.of(
                input,
                ValueKind.TIMESTAMP.builder(),
                (value, onInvalid) ->
                        FieldValues.isBlank(value) ? null : formats.read(value).toString());
        String target = config.getString(TransformSettings.TARGET);
        for (FieldPath field : TransformSettings.fields(config)) {
            FieldConversion.Planner planner = toInstant.guarding(field).throughArrays();
            if (target.isEmpty()) {
                row.convert(field, planner);
            } else {
                String name = field.nameBeside(FieldPath.parse(target));
                row.at(field.parent()).edit(layout -> {
                    FieldList.Slot slot = layout.find(field.name());
                    if (slot != null) {
                        layout.put(slot.through(Objects.requireNonNull(planner.plan(slot.schema())))
                                .named(name));
                    }
                });
            }
        }
    }

    static Locale locale(String tag) {
        Locale locale = Locale.forLanguageTag(tag.replace('_', '-'));
        if (!List.of(Locale.getISOLanguages()).contains(locale.getLanguage())) {
            throw new IllegalArgumentException("Name a language such as en, de or pt-BR.");
        }
        return locale;
    }
}
