package dev.millrace.source.mysql.connection;

import java.util.Comparator;

/** A table's database and name, unquoted. A joined document has only a name. */
public record TableId(String db, String table) implements Comparable<TableId> {
    private static final Comparator<TableId> ORDER =
            Comparator.comparing(TableId::db).thenComparing(TableId::table);

    public static String quote(String identifier) {
        return '`' + identifier.replace("`", "``") + '`';
    }

    public String quoted() {
        return quote(db) + '.' + quote(table);
    }

    @Override
    public int compareTo(TableId other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return db.isEmpty() ? table : db + '.' + table;
    }
}
