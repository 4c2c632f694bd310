package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.sql.Statement.Other;
import dev.millrace.source.mysql.sql.Statement.Write;
import java.util.HexFormat;
import java.util.List;

/** Reads just enough of a logged statement to tell which tables it touches, and how badly. */
public final class Statements {
    static final Statement HARMLESS = new Other();
    static final Statement UNKNOWN = new Write(List.of());

    private Statements() {}

    /**
     * Never fails: what it does not understand is a {@link Write} without targets.
     *
     * @param defaultDb the session's database, or ""
     * @param sqlMode the session's {@code sql_mode}, as the bits in the query event
     */
    public static Statement read(String sql, String defaultDb, long sqlMode) {
        try {
            return read(new Cursor(sql, defaultDb, sqlMode));
        } catch (Unreadable e) {
            return UNKNOWN;
        }
    }

    /** An XA transaction's id as {@code gtridhex,bqualhex,formatId}, in lower case. */
    public static String xid(byte[] gtrid, byte[] bqual, long formatId) {
        return HexFormat.of().formatHex(gtrid) + ',' + HexFormat.of().formatHex(bqual) + ',' + formatId;
    }

    private static Statement read(Cursor sql) {
        while (sql.accept("SET", "STATEMENT")) {
            sql.skipPast("FOR");
        }
        if (sql.atEnd()) {
            return HARMLESS;
        }
        return switch (sql.take()) {
            case "BEGIN" -> Transactions.begin(sql);
            case "START" -> sql.at("TRANSACTION") ? new Statement.Begin() : UNKNOWN;
            case "COMMIT" -> new Statement.Commit();
            case "ROLLBACK" -> Transactions.rollback(sql);
            case "SAVEPOINT" -> Transactions.savepoint(sql);
            case "XA" -> Transactions.xa(sql);
            case "CREATE" -> Definitions.create(sql);
            case "ALTER" -> Definitions.alter(sql);
            case "DROP" -> Definitions.drop(sql);
            case "RENAME" -> Definitions.rename(sql);
            case "REPAIR" -> Definitions.repair(sql);
            case "TRUNCATE" -> Definitions.truncate(sql);
            case "INSERT", "REPLACE" -> Writes.insert(sql);
            case "UPDATE" -> Writes.update(sql);
            case "DELETE" -> Writes.delete(sql);
            case "LOAD" -> Writes.load(sql);
            // MariaDB's ANALYZE UPDATE runs the update, and SET @a = f() runs the function.
            case "ANALYZE" -> harmlessIf(sql.atAny("TABLE", "TABLES", "LOCAL", "NO_WRITE_TO_BINLOG"));
            case "SET" -> harmlessIf(sql.atAny("PASSWORD", "ROLE") || sql.at("DEFAULT", "ROLE"));
            case "FLUSH", "OPTIMIZE", "GRANT", "REVOKE", "RELEASE", "INSTALL", "UNINSTALL" -> HARMLESS;
            default -> UNKNOWN;
        };
    }

    static Statement harmlessIf(boolean certain) {
        return certain ? HARMLESS : UNKNOWN;
    }
}
