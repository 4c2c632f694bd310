package dev.millrace.cli.verify.compare;

import dev.millrace.sink.flow.Address;
import java.util.List;

/**
 * One place where the index differs from a table, or is suspected to.
 *
 * @param table the table's origin, as in {@code main.shop.orders}
 * @param key the row's key as JSON; empty if there is no row
 * @param version of the document that was found, or {@link #ABSENT}
 * @param details the fields that differ, or the reason for a rejection
 */
public record Difference(Kind kind, String table, String key, Address address, long version, List<String> details) {
    public static final long ABSENT = -1;
    public static final Address NOWHERE = new Address("", "", null);

    public static Difference missing(String table, String key, Address address) {
        return new Difference(Kind.MISSING, table, key, address, ABSENT, List.of());
    }

    public static Difference rejected(String table, String key, String reason) {
        return new Difference(Kind.REJECTED, table, key, NOWHERE, ABSENT, List.of(reason));
    }

    public static Difference ofDocument(Kind kind, String table, Address address, long version) {
        return new Difference(kind, table, "", address, version, List.of());
    }
}
