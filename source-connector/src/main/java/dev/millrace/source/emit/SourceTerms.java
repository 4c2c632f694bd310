package dev.millrace.source.emit;

/**
 * The words in records and errors that differ between kinds of server.
 *
 * @param connector the name in a record's source block
 * @param leavingOutField a remedy for a row that is too large
 * @param leavingOutTable a remedy for a table whose records are dropped
 */
public record SourceTerms(String connector, String leavingOutField, String leavingOutTable) {
    public static final SourceTerms MYSQL = new SourceTerms(
            "mysql", "leave a column out with column.exclude.list", "leave the table out with table.exclude.list");
}
