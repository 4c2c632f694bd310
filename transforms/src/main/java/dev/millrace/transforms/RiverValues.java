package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import dev.millrace.transforms.compat.RiverFormat;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Writes columns as go-mysql-elasticsearch does, for an index that it filled. Applying it twice does no harm. */
public final class RiverValues<R extends ConnectRecord<R>> extends FieldTransform<R> {
    private static final String LISTS = "lists";
    private static final String DATES = "dates";

    @Override
    void define(TransformSettings settings) {
        settings.timezone("The zone of the river's process.")
                .optional(LISTS, "", FieldPath::parseAll, "The columns with the modifier `list`, separated by commas.")
                .optional(DATES, "", FieldPath::parseAll, "The columns with the modifier `date`, separated by commas.");
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        RiverFormat format = new RiverFormat(TransformSettings.timezone(config));
        config.parse(DATES, FieldPath::parseAll).forEach(field -> row.convert(field, format::date));
        row.edit(fields -> fields.convertTyped(format::plain));
        config.parse(LISTS, FieldPath::parseAll).forEach(field -> row.convert(field, RiverFormat::list));
    }
}
