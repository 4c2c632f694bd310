package dev.millrace.source.mysql.sql;

import java.util.HexFormat;

/** Statements that steer a transaction. Each method starts after the first keyword. */
final class Transactions {
    private Transactions() {}

    static Statement begin(Cursor sql) {
        sql.accept("WORK");
        return sql.atEnd() ? new Statement.Begin() : Statements.UNKNOWN; // Else MariaDB's BEGIN NOT ATOMIC.
    }

    static Statement savepoint(Cursor sql) {
        return new Statement.Savepoint(savepointName(sql));
    }

    static Statement rollback(Cursor sql) {
        sql.accept("WORK");
        if (!sql.accept("TO")) {
            return new Statement.Rollback();
        }
        if (sql.accept("SAVEPOINT") && sql.atEnd()) {
            return new Statement.RollbackTo("savepoint"); // The word is not reserved, and was the name.
        }
        return new Statement.RollbackTo(savepointName(sql));
    }

    static Statement xa(Cursor sql) {
        return switch (sql.take()) {
            case "START", "BEGIN" -> new Statement.XaStart(xid(sql));
            case "COMMIT" -> new Statement.XaCommit(xid(sql), sql.at("ONE", "PHASE"));
            case "ROLLBACK" -> new Statement.XaRollback(xid(sql));
            case "END", "PREPARE" -> Statements.HARMLESS;
            default -> Statements.UNKNOWN;
        };
    }

    /** Servers differ on which other letters are equal, and it is safe to take one savepoint for two. */
    private static String savepointName(Cursor sql) {
        StringBuilder folded = new StringBuilder();
        sql.name().chars().forEach(c -> folded.append((char) (c < 0x80 ? Character.toLowerCase(c) : c)));
        return folded.toString();
    }

    /** However the client wrote it, the server logs {@code X'..',X'..',n}. */
    private static String xid(Cursor sql) {
        try {
            byte[] gtrid = hex(sql);
            byte[] bqual = sql.accept(",") ? hex(sql) : new byte[0];
            return Statements.xid(gtrid, bqual, sql.accept(",") ? Long.parseLong(sql.name()) : 1);
        } catch (IllegalArgumentException e) {
            throw new Unreadable();
        }
    }

    private static byte[] hex(Cursor sql) {
        sql.expect("X");
        return HexFormat.of().parseHex(sql.string());
    }
}
