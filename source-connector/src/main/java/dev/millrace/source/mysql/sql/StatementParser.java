package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.sql.LoggedStatement.Other;
import dev.millrace.source.mysql.sql.LoggedStatement.Write;
import java.util.HexFormat;
import java.util.List;

/** Reads just enough of a logged statement to tell which tables it touches, and what it can do to their rows. */
public final class StatementParser {
    static final LoggedStatement HARMLESS = new Other();
    static final LoggedStatement UNKNOWN = new Write(List.of());

    private StatementParser() {}

    /**
     * Parses a statement. It never fails: what it does not understand becomes a {@link Write} without targets.
     *
     * @param defaultDb the session's database, or ""
     * @param sqlMode the session's {@code sql_mode}, as the bits in the query event
     */
    public static LoggedStatement read(String sql, String defaultDb, long sqlMode) {
        try {
            return read(new TokenCursor(sql, defaultDb, sqlMode));
        } catch (UnexpectedSqlException e) {
            return UNKNOWN;
        }
    }

    /** Formats an XA transaction's id as {@code gtridhex,bqualhex,formatId}, in lower case. */
    public static String xid(byte[] gtrid, byte[] bqual, long formatId) {
        return HexFormat.of().formatHex(gtrid) + ',' + HexFormat.of().formatHex(bqual) + ',' + formatId;
    }

    private static LoggedStatement read(TokenCursor sql) {
        sql.skipOwnSettings();
        if (sql.atEnd()) {
            return HARMLESS;
        }
        return switch (sql.take()) {
            case "BEGIN" -> begin(sql);
            case "START" -> sql.at("TRANSACTION") ? new LoggedStatement.Begin() : UNKNOWN;
            case "COMMIT" -> new LoggedStatement.Commit();
            case "ROLLBACK" -> rollback(sql);
            case "SAVEPOINT" -> new LoggedStatement.Savepoint(savepointName(sql));
            case "XA" -> xa(sql);
            case "CREATE" -> DdlParser.create(sql);
            case "ALTER" -> DdlParser.alter(sql);
            case "DROP" -> DdlParser.drop(sql);
            case "RENAME" -> DdlParser.rename(sql);
            case "REPAIR" -> DdlParser.repair(sql);
            case "TRUNCATE" -> DdlParser.truncate(sql);
            case "INSERT", "REPLACE" -> DmlParser.insert(sql);
            case "UPDATE" -> DmlParser.update(sql);
            case "DELETE" -> DmlParser.delete(sql);
            case "LOAD" -> DmlParser.load(sql);
            // MariaDB's ANALYZE UPDATE runs the update, and SET @a = f() runs the function.
            case "ANALYZE" -> harmlessIf(sql.atAny("TABLE", "TABLES", "LOCAL", "NO_WRITE_TO_BINLOG"));
            case "SET" -> harmlessIf(sql.atAny("PASSWORD", "ROLE") || sql.at("DEFAULT", "ROLE"));
            case "FLUSH", "OPTIMIZE", "GRANT", "REVOKE", "RELEASE", "INSTALL", "UNINSTALL" -> HARMLESS;
            default -> UNKNOWN;
        };
    }

    static LoggedStatement harmlessIf(boolean certain) {
        return certain ? HARMLESS : UNKNOWN;
    }

    private static LoggedStatement begin(TokenCursor sql) {
        sql.accept("WORK");
        return sql.atEnd() ? new LoggedStatement.Begin() : UNKNOWN; // MariaDB has BEGIN NOT ATOMIC.
    }

    private static LoggedStatement rollback(TokenCursor sql) {
        sql.accept("WORK");
        if (!sql.accept("TO")) {
            return new LoggedStatement.Rollback();
        }
        if (sql.accept("SAVEPOINT") && sql.atEnd()) {
            return new LoggedStatement.RollbackTo("savepoint"); // The word is not reserved, and was the name.
        }
        return new LoggedStatement.RollbackTo(savepointName(sql));
    }

    private static LoggedStatement xa(TokenCursor sql) {
        return switch (sql.take()) {
            case "START", "BEGIN" -> new LoggedStatement.XaStart(readXid(sql));
            case "COMMIT" -> new LoggedStatement.XaCommit(readXid(sql), sql.at("ONE", "PHASE"));
            case "ROLLBACK" -> new LoggedStatement.XaRollback(readXid(sql));
            case "END", "PREPARE" -> HARMLESS;
            default -> UNKNOWN;
        };
    }

    /** Folds only ASCII letters. Servers differ on the others, and taking one savepoint for two is safe. */
    private static String savepointName(TokenCursor sql) {
        StringBuilder folded = new StringBuilder();
        sql.name().chars().forEach(c -> folded.append((char) (c < 0x80 ? Character.toLowerCase(c) : c)));
        return folded.toString();
    }

    /** However the client wrote it, the server logs {@code X'..',X'..',n}. */
    private static String readXid(TokenCursor sql) {
        try {
            byte[] gtrid = hex(sql);
            byte[] bqual = sql.accept(",") ? hex(sql) : new byte[0];
            return xid(gtrid, bqual, sql.accept(",") ? Long.parseLong(sql.name()) : 1);
        } catch (IllegalArgumentException e) {
            throw new UnexpectedSqlException();
        }
    }

    private static byte[] hex(TokenCursor sql) {
        sql.expect("X");
        return HexFormat.of().parseHex(sql.string());
    }
}
