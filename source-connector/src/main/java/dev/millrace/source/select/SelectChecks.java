package dev.millrace.source.select;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.source.mysql.sql.Nondeterminism;

/** Refuses, from its tokens alone, a statement whose result we could not keep in step. */
final class SelectChecks {
    static final int MAX_LENGTH = 1 << 20;

    private static final String ONE_SELECT = "Give one SELECT, and nothing else.";

    private SelectChecks() {}

    /** Checks a user's statement, and returns its tokens. */
    static TokenizedSql ofStatement(String text) {
        if (text.length() > MAX_LENGTH || text.getBytes(UTF_8).length > MAX_LENGTH) {
            throw new InvalidSelectException("It is longer than 1 MB. Move its long lists into tables.");
        }
        TokenizedSql sql = new TokenizedSql(text.startsWith("\uFEFF") ? text.substring(1) : text, "");
        if (new TokenizedSql(sql.remainder().replace(';', ' '), "").size() > 0) {
            throw sql.refusal(sql.size(), "More follows this semicolon. " + ONE_SELECT);
        } else if (text.strip().matches("(?i)\\S+\\.sql")) {
            throw new InvalidSelectException(
                    "Only the millrace command reads a statement from a file. Deploy with millrace apply, or give the statement itself.");
        } else if (!sql.key(0).matches("SELECT|WITH") && !sql.isSubquery(0)) {
            throw sql.refusal(0, "It must begin with SELECT or WITH. " + ONE_SELECT);
        }
        SqlSpan outer = ofAnyQuery(sql).all();
        while (outer.isSubquery()) {
            outer = sql.inside(outer.from());
        }
        for (int at = outer.from(); at < outer.to(); at = sql.next(at)) {
            checkOuter(sql, at);
        }
        return sql;
    }

    /** Checks what holds at every level, and in views too. */
    static TokenizedSql ofAnyQuery(TokenizedSql sql) {
        for (int at = 0; at < sql.size(); at++) {
            String key = sql.key(at);
            String changing = Nondeterminism.at(sql::key, at);
            if (changing != null) {
                throw sql.refusal(
                        at,
                        "With " + changing + " the result could change while no row does, and documents"
                                + " would go stale. Select only what the tables hold, and filter by time in searches.");
            } else if (key.equals("?") || key.equals(":") || key.equals("{")) {
                throw sql.refusal(
                        at,
                        "A document's statement has no parameters. Write the value itself, or leave the"
                                + " condition out: the binlog tells which rows have changed.");
            } else if (key.equals("INTO")
                    || key.equals("PROCEDURE")
                    || key.equals("SQL_CALC_FOUND_ROWS")
                    || (key + ' ' + sql.key(at + 1)).matches("FOR (UPDATE|SHARE|SYSTEM_TIME)|LOCK IN")) {
                throw sql.refusal(
                        at,
                        "A document's statement only reads the present rows, without locks. Leave this"
                                + " clause out.");
            } else if (key.equals("AGAINST") && sql.key(at + 1).equals("(")) {
                throw sql.refusal(
                        at,
                        "A full-text match depends on all other rows, and on the state of its index. Select the text, and match it in the search.");
            } else if (key.equals(".")
                    && !sql.isName(at - 1)
                    && sql.isName(at + 1)
                    && !sql.text(at + 1, at + 2).matches("\\d.*")) {
                throw sql.refusal(at, "A name is missing before this dot.");
            } else if (key.equals("TABLE")) {
                throw sql.refusal(at, "Write SELECT * FROM in place of TABLE.");
            }
        }
        return sql;
    }

    private static void checkOuter(TokenizedSql sql, int at) {
        String key = sql.key(at);
        if (sql.isLimit(at)) {
            throw sql.refusal(
                    at,
                    "Leave out the outer " + key + ". Each row is a document, and the connector pages" + " by itself.");
        } else if (TokenizedSql.SET_OPERATORS.contains(key)) {
            throw sql.refusal(
                    at,
                    "An outer " + key + " has no key. Give each SELECT a document of its own; the sink"
                            + " can write them to one index.");
        } else if (key.matches("UPDATE|DELETE|INSERT|REPLACE")
                && !sql.key(at + 1).equals("(")) {
            throw sql.refusal(at, ONE_SELECT);
        } else if (key.equals("ROLLUP") && sql.key(at - 1).equals("WITH")) {
            throw sql.refusal(at, "Leave out WITH ROLLUP, whose totals have no key. Let the search aggregate.");
        }
    }
}
