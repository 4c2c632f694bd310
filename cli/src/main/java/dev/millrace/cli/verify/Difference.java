package dev.millrace.cli.verify;

import dev.millrace.cli.compare.ComparedRow;
import dev.millrace.sink.api.model.DocumentAddress;
import java.util.List;

/**
 * One place where the index differs from a table, or is suspected to.
 *
 * @param table the table's origin, as in {@code main.shop.orders}
 * @param key the row's key as JSON, or "" if there is no row
 * @param version the version of the document that was found, or {@link #ABSENT}
 * @param details the fields that differ, or the reason for a rejection
 */
record Difference(
        DifferenceKind kind, String table, String key, DocumentAddress address, long version, List<String> details) {
    static final long ABSENT = -1;
    static final DocumentAddress NOWHERE = new DocumentAddress("", "", null);

    static Difference missing(String table, String key, DocumentAddress address) {
        return new Difference(DifferenceKind.MISSING, table, key, address, ABSENT, List.of());
    }

    static Difference rejected(String table, String key, DocumentAddress address, String reason) {
        return new Difference(DifferenceKind.REJECTED, table, key, address, ABSENT, List.of(reason));
    }

    /** The places at which a row is suspect, for a closer look. */
    static List<Difference> allOf(String table, ComparedRow row) {
        if (row.rejection() != null) {
            return List.of(rejected(table, row.key(), NOWHERE, row.rejection()));
        }
        return row.documents().stream()
                .map(one -> one.expected() == null && one.found() != null
                        ? ofDocument(
                                DifferenceKind.STRAY,
                                table,
                                one.address(),
                                one.found().version())
                        : missing(table, row.key(), one.address()))
                .toList();
    }

    static Difference ofDocument(DifferenceKind kind, String table, DocumentAddress address, long version) {
        return new Difference(kind, table, "", address, version, List.of());
    }
}
