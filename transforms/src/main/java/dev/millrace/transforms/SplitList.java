package dev.millrace.transforms;

import com.google.common.base.Splitter;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.ValueKind;
import dev.millrace.transforms.value.FieldConversion;
import dev.millrace.transforms.value.FieldValues;
import dev.millrace.transforms.value.InvalidRowException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.SchemaBuilder;

/** Splits delimited text into an array. */
public final class SplitList<R extends ConnectRecord<R>> extends FieldTransform<R> {
    private static final String SEPARATOR = "separator";
    private static final String ITEMS = "items";

    private enum Items {
        STRING(ValueKind.STRING),
        INTEGER(ValueKind.INT64),
        DECIMAL(ValueKind.DECIMAL);

        private final ValueKind kind;

        Items(ValueKind kind) {
            this.kind = kind;
        }

        Object read(String item, boolean typed) {
            try {
                return switch (this) {
                    case STRING -> item;
                    case INTEGER -> Long.valueOf(item);
                    case DECIMAL -> {
                        BigDecimal number = FieldValues.number(item);
                        if (Double.isInfinite(number.doubleValue())) {
                            throw new NumberFormatException();
                        }
                        yield typed ? number.toPlainString() : number;
                    }
                };
            } catch (NumberFormatException | InvalidRowException e) {
                throw new InvalidRowException(
                        "has an item that is not a 64-bit " + (this == INTEGER ? "integer" : "number"));
            }
        }
    }

    @Override
    void define(TransformSettings settings) {
        settings.fields("The text fields to split, separated by commas.")
                .optional(SEPARATOR, ",", any -> {}, "The text between items, taken literally. Empty means a space.")
                .choice(ITEMS, Items.STRING, "What the items are: `string`, `integer` or `decimal`.");
        OnInvalid.define(settings);
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        String separator = separator(config);
        Items items = config.choice(ITEMS, Items.class);
        FieldConversion.Planner planner = input -> FieldConversion.ofText(
                input,
                SchemaBuilder.array(items.kind.builder().build()),
                text -> split(text, separator, items, input != null));
        TransformSettings.fields(config).forEach(field -> row.convert(field, row.guard(field, planner)));
    }

    /** Connect trims a setting, which would lose a separator such as a tab. */
    private static String separator(ParsedSettings config) {
        String trimmed = config.text(SEPARATOR);
        if (!trimmed.isEmpty()) {
            return trimmed;
        }
        return config.originals().get(SEPARATOR) instanceof String given && !given.isEmpty() ? given : " ";
    }

    private static List<Object> split(String text, String separator, Items items, boolean typed) {
        List<Object> list = new ArrayList<>();
        for (String part : Splitter.on(separator).split(text)) {
            String item = part.strip();
            if (!item.isEmpty()) {
                list.add(items.read(item, typed));
            }
        }
        return list;
    }
}
