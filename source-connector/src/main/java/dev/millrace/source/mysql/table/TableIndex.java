package dev.millrace.source.mysql.table;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * Columns in an order: those of a unique index, or of a key that has no index.
 *
 * @param sorted whether the server can walk it in that order
 */
record TableIndex(String name, List<Part> parts, boolean sorted) {
    static final String PRIMARY = "PRIMARY";
    static final TableIndex NONE = unsorted(List.of());

    static TableIndex unsorted(List<Column> columns) {
        return new TableIndex(
                "", columns.stream().map(column -> new Part(column, false)).toList(), false);
    }

    boolean isPrimary() {
        return name.equals(PRIMARY);
    }

    List<Column> columns() {
        return parts.stream().map(Part::column).toList();
    }

    /** Returns the list for ORDER BY. */
    String order() {
        return parts.stream()
                .map(part -> part.column.quoted() + (part.descending ? " DESC" : ""))
                .collect(joining(", "));
    }

    record Part(Column column, boolean descending) {}
}
