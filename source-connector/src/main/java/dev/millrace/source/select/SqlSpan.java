package dev.millrace.source.select;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The tokens of a statement from one position up to another: a clause, an expression or a list. */
record SqlSpan(TokenizedSql sql, int from, int to) {
    private static final Pattern LITERAL = Pattern.compile("\\d+|NULL|TRUE|FALSE");

    boolean isEmpty() {
        return from >= to;
    }

    String text() {
        return isEmpty() ? "" : sql.text(from, to);
    }

    /** Returns the tokens without spaces and comments and in upper case, so that two spellings can be compared. */
    String normalized() {
        return IntStream.range(from, to)
                .mapToObj(at -> sql.isName(at) ? sql.name(at).toUpperCase(Locale.ROOT) : sql.text(at, at + 1))
                .collect(joining(" "));
    }

    SqlSpan startingAt(int position) {
        return new SqlSpan(sql, Math.min(position, to), to);
    }

    SqlSpan endingAt(int position) {
        return new SqlSpan(sql, from, position);
    }

    /** Returns the first position outside any parentheses that passes the test, or the span's end. */
    int find(IntPredicate test) {
        int at = from;
        while (at < to && !test.test(at)) {
            at = sql.next(at);
        }
        return Math.min(at, to);
    }

    int find(String key) {
        return find(at -> sql.key(at).equals(key));
    }

    /** Lists every position outside the span's subqueries, and that of each subquery's opening parenthesis. */
    int[] ownPositions() {
        return IntStream.iterate(from, at -> at < to, at -> sql.isSubquery(at) ? sql.next(at) : at + 1)
                .toArray();
    }

    /** Splits a list at its commas. */
    List<SqlSpan> items() {
        List<SqlSpan> items = new ArrayList<>();
        for (SqlSpan rest = this; !rest.isEmpty(); ) {
            int comma = rest.find(",");
            items.add(rest.endingAt(comma));
            rest = rest.startingAt(comma + 1);
        }
        return items;
    }

    /** Takes away the parentheses around an expression, but not those of a subquery. */
    SqlSpan unwrapped() {
        SqlSpan span = this;
        while (sql.key(span.from).equals("(") && sql.next(span.from) == span.to && !sql.isSubquery(span.from)) {
            span = sql.inside(span.from);
        }
        return span;
    }

    boolean isSubquery() {
        return sql.isSubquery(from) && sql.next(from) == to;
    }

    boolean isString() {
        return sql.isString(to - 1) && sql.endOfOperand(from) == to && (to == from + 1 || isIntroduced());
    }

    /** Returns the parts of a dotted name, or no parts if the span is anything else. */
    List<String> nameParts() {
        if (!sql.isName(from)
                || !sql.isName(to - 1)
                || sql.endOfName(from) != to
                || LITERAL.matcher(sql.key(from)).matches()) {
            return List.of();
        }
        return IntStream.iterate(from, at -> at < to, at -> at + 2)
                .mapToObj(sql::name)
                .toList();
    }

    /** Returns the function's name in upper case if the span is one call, and otherwise "". */
    String function() {
        return sql.key(from + 1).equals("(") && sql.endOfOperand(from) == to ? sql.key(from) : "";
    }

    SqlSpan arguments() {
        return sql.inside(from + 1);
    }

    InvalidSelectException refusal(String message) {
        return sql.refusal(from, message);
    }

    /** The server prints a view's strings with their character set, as in {@code _utf8mb4'text'}. */
    private boolean isIntroduced() {
        return to == from + 2 && sql.key(from).startsWith("_UTF8");
    }
}
