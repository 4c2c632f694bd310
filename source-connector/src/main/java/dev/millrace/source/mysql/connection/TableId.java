package dev.millrace.source.mysql.connection;

import java.util.Comparator;

/** A table's database and name, unquoted. A document has only a name, which a slash and its shard may follow. */
public record TableId(String db, String table) implements Comparable<TableId> {
    /** People type names in any letter case, whatever the server does. */
    public static final Comparator<TableId> ANY_CASE = Comparator.comparing(TableId::db, String.CASE_INSENSITIVE_ORDER)
            .thenComparing(TableId::table, String.CASE_INSENSITIVE_ORDER);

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

    public boolean equalsIgnoreCase(TableId other) {
        return ANY_CASE.compare(this, other) == 0;
    }

    /** Returns the name of the document that this is a shard of. Any other name stays as it is. */
    public TableId withoutShard() {
        return db.isEmpty() ? new TableId("", table.split("/", -1)[0]) : this;
    }
}
