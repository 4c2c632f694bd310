package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.column.UnknownType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a table's records are keyed by, and those that it is paged by.
 *
 * @param problem why the table cannot be captured, in which case there are no such columns
 */
record CaptureKey(
        List<Column> key, TableIndex paging, @Nullable String problem) {
    /** Chooses the key: the one that the settings name, or else the table's own. */
    static CaptureKey of(TableSchema schema, ColumnSettings settings) {
        String leak = settings.guard().review(schema);
        if (leak != null) {
            return refusal("%s", leak);
        }
        List<String> chosen = settings.keyColumns(schema.id());
        CaptureKey choice = chosen.isEmpty() ? own(schema) : named(schema, chosen);
        if (!settings.needsKey().test(schema.id())) {
            return choice.problem == null ? choice : new CaptureKey(List.of(), TableIndex.NONE, null);
        }
        Set<String> masked =
                settings.hiddenColumns().transforms().barredFromKey(schema.id().toString(), schema::rowSchema);
        for (Column column : choice.key) {
            if (masked.contains(column.field())) {
                return refusal(
                        "%s is in the key of %s, where MaskFields cannot hide it. Name another key in %s, or set the transform's allow.key to true.",
                        column.name(), schema.id(), ColumnSettings.KEY_COLUMNS);
            }
            if (!column.included()) {
                return refusal(
                        "%s is in the key of %s, but %s or %s leaves it out. Let it in, or name another key in %s.",
                        column.name(),
                        schema.id(),
                        ColumnSettings.INCLUDE,
                        ColumnSettings.EXCLUDE,
                        ColumnSettings.KEY_COLUMNS);
            }
        }
        return readable(schema, choice);
    }

    /** Returns the choice, unless one of the columns that records show cannot be written. */
    static CaptureKey readable(TableSchema schema, CaptureKey choice) {
        Map<String, Column> byField = new HashMap<>();
        for (Column column : schema.included()) {
            if (column.type() instanceof UnknownType) {
                return refusal(
                        "%s.%s has the type %s, which cannot be read. Leave it out with %s.",
                        schema.id(), column.name(), column.declaration().dataType(), ColumnSettings.EXCLUDE);
            }
            Column twin = byField.put(column.field(), column);
            if (twin != null) {
                return refusal(
                        "%s and %s of %s would both become the field %s. Set %s to avro_unicode.",
                        twin.name(), column.name(), schema.id(), column.field(), ColumnSettings.FIELD_NAMES);
            }
        }
        return choice;
    }

    private static CaptureKey own(TableSchema schema) {
        if (schema.uniques().isEmpty()) {
            return refusal(
                    "%s has no primary key and no unique key of NOT NULL columns. Add one, name its key in %s,"
                            + " or leave the table out with table.exclude.list.",
                    schema.id(), ColumnSettings.KEY_COLUMNS);
        }
        TableIndex index = schema.uniques().get(0);
        return checked(schema, index.columns(), index);
    }

    static CaptureKey named(TableSchema schema, List<String> names) {
        List<Column> key = new ArrayList<>();
        for (String name : names) {
            Optional<Column> column = schema.column(name);
            if (column.isEmpty()) {
                return refusal("%s has no column %s. Correct %s.", schema.id(), name, ColumnSettings.KEY_COLUMNS);
            }
            key.add(column.get());
        }
        // A cursor is stored in Kafka, so it can hold no excluded column.
        TableIndex paging = schema.uniques().stream()
                .filter(TableIndex::sorted)
                .filter(index -> index.columns().stream()
                        .allMatch(column -> column.included() && column.type().asKey() != null))
                .findFirst()
                .orElse(TableIndex.unsorted(key));
        return checked(schema, key, paging);
    }

    private static CaptureKey checked(TableSchema schema, List<Column> key, TableIndex paging) {
        for (Column column : key) {
            if (column.type().asKey() == null) {
                String remedy = column.hasLabels()
                        ? "This server shows an emoji in a label as a question mark. Make the column a VARCHAR, give it"
                                + " the character set utf8mb3 if no label has an emoji, or name"
                        : "Name";
                return refusal(
                        "%s.%s has the type %s, which cannot be in a key. %s another key in %s.",
                        schema.id(),
                        column.name(),
                        column.declaration().columnType(),
                        remedy,
                        ColumnSettings.KEY_COLUMNS);
            }
        }
        return new CaptureKey(key, paging, null);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private static CaptureKey refusal(String format, Object... names) {
        return new CaptureKey(List.of(), TableIndex.NONE, format.formatted(names));
    }
}
