package dev.millrace.source.mysql.sql;

import java.util.HexFormat;

/** Parses the statements that control a transaction. Each method starts after the first keyword. */
final class TransactionParser {
    private TransactionParser() {}

    static LoggedStatement begin(TokenCursor sql) {
        sql.accept("WORK");
        return sql.atEnd() ? new LoggedStatement.Begin() : StatementParser.UNKNOWN; // MariaDB has BEGIN NOT ATOMIC.
    }

    static LoggedStatement savepoint(TokenCursor sql) {
        return new LoggedStatement.Savepoint(savepointName(sql));
    }

    static LoggedStatement rollback(TokenCursor sql) {
        sql.accept("WORK");
        if (!sql.accept("TO")) {
            return new LoggedStatement.Rollback();
        }
        if (sql.accept("SAVEPOINT") && sql.atEnd()) {
            return new LoggedStatement.RollbackTo("savepoint"); // The word is not reserved, and was the name.
        }
        return new LoggedStatement.RollbackTo(savepointName(sql));
    }

    static LoggedStatement xa(TokenCursor sql) {
        return switch (sql.take()) {
            case "START", "BEGIN" -> new LoggedStatement.XaStart(xid(sql));
            case "COMMIT" -> new LoggedStatement.XaCommit(xid(sql), sql.at("ONE", "PHASE"));
            case "ROLLBACK" -> new LoggedStatement.XaRollback(xid(sql));
            case "END", "PREPARE" -> StatementParser.HARMLESS;
            default -> StatementParser.UNKNOWN;
        };
    }

    /** Folds only ASCII letters. Servers differ on the others, and taking one savepoint for two is safe. */
    private static String savepointName(TokenCursor sql) {
        StringBuilder folded = new StringBuilder();
        sql.name().chars().forEach(c -> folded.append((char) (c < 0x80 ? Character.toLowerCase(c) : c)));
        return folded.toString();
    }

    /** However the client wrote it, the server logs {@code X'..',X'..',n}. */
    private static String xid(TokenCursor sql) {
        try {
            byte[] gtrid = hex(sql);
            byte[] bqual = sql.accept(",") ? hex(sql) : new byte[0];
            return StatementParser.xid(gtrid, bqual, sql.accept(",") ? Long.parseLong(sql.name()) : 1);
        } catch (IllegalArgumentException e) {
            throw new UnexpectedSqlException();
        }
    }

    private static byte[] hex(TokenCursor sql) {
        sql.expect("X");
        return HexFormat.of().parseHex(sql.string());
    }
}
