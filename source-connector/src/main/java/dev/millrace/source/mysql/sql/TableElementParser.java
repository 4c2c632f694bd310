package dev.millrace.source.mysql.sql;

/** Inspects one definition of an index or a constraint. Each test steps to the definition's end. */
final class TableElementParser {
    private TableElementParser() {}

    /** Partitioning may follow the last definition without a comma. */
    static boolean atEnd(TokenCursor sql) {
        return sql.atEnd() || sql.atAny(",", ")", "PARTITION") || sql.at("REMOVE", "PARTITIONING");
    }

    /** Whether an index is over columns alone. One over an expression adds a hidden column to row events. */
    static boolean isPlainIndex(TokenCursor sql) {
        boolean plain = true;
        while (!atEnd(sql)) {
            if (sql.accept("(")) {
                do {
                    plain &= !sql.at("(");
                    skipRest(sql);
                } while (sql.accept(","));
                sql.expect(")");
            } else {
                sql.take();
            }
        }
        return plain;
    }

    /** Whether a check leaves the columns' kinds alone. On MariaDB, json_valid turns text into JSON. */
    static boolean isPlainCheck(TokenCursor sql) {
        boolean plain = true;
        for (int depth = 0; depth > 0 || !atEnd(sql); ) {
            String key = sql.take();
            depth += key.equals("(") ? 1 : key.equals(")") ? -1 : 0;
            plain &= !key.equals("JSON_VALID");
        }
        return plain;
    }

    /** Reads the name of an index or constraint that is dropped, and no more. */
    static boolean namesPrimaryKey(TokenCursor sql) {
        sql.accept("IF", "EXISTS");
        return sql.name().equalsIgnoreCase("PRIMARY");
    }

    static void skipRest(TokenCursor sql) {
        while (!atEnd(sql)) {
            sql.skip();
        }
    }
}
