package dev.millrace.source.mysql.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The conditions that a query's outermost WHERE joins by AND. */
public final class WhereClause {
    private static final Set<String> ENDINGS = Set.of("GROUP", "HAVING", "WINDOW", "ORDER", "LIMIT", "UNION");

    private final String sql;
    private final List<SqlToken> tokens = new ArrayList<>();
    private final List<Span> conditions = new ArrayList<>();

    /** The characters of one condition. */
    private record Span(int start, int end) {}

    public WhereClause(String sql) {
        this.sql = sql;
        SqlTokenizer tokenizer = new SqlTokenizer(sql, 0);
        for (SqlToken token = tokenizer.next(); token.kind() != SqlToken.Kind.END; token = tokenizer.next()) {
            tokens.add(token);
        }
        int where = find(0, tokens.size(), Set.of("WHERE"));
        if (where < tokens.size()) {
            split(where + 1, find(where, tokens.size(), ENDINGS));
        }
    }

    public List<String> conditions() {
        return conditions.stream()
                .map(span -> sql.substring(span.start, span.end))
                .toList();
    }

    /** Returns the query with TRUE in the place of some conditions. */
    public String without(Predicate<String> unwanted) {
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (Span span : conditions) {
            if (unwanted.test(sql.substring(span.start, span.end))) {
                text.append(sql, done, span.start).append(" TRUE ");
                done = span.end;
            }
        }
        return text + sql.substring(done);
    }

    private void split(int from, int to) {
        if (from >= to) {
            return;
        }
        int and = find(from, to, Set.of("AND", "BETWEEN"));
        while (and < to && word(and).equals("BETWEEN")) {
            and = find(find(and, to, Set.of("AND")) + 1, to, Set.of("AND", "BETWEEN"));
        }
        if (and < to && find(from, to, Set.of("OR", "XOR", "|")) == to) {
            split(from, and);
            split(and + 1, to);
        } else if (word(from).equals("(")
                && after(from) == to
                && !word(from + 1).matches("SELECT|WITH")) {
            split(from + 1, to - 1);
        } else {
            conditions.add(new Span(tokens.get(from).start(), tokens.get(to - 1).end()));
        }
    }

    /** Returns the place of the first of these words outside parentheses and CASE, or else {@code to}. */
    private int find(int from, int to, Set<String> words) {
        int at = from;
        while (at < to && !words.contains(word(at))) {
            at = after(at);
        }
        return Math.min(at, to);
    }

    private int after(int at) {
        return switch (word(at)) {
            case "(" -> find(at + 1, tokens.size(), Set.of(")")) + 1;
            case "CASE" -> find(at + 1, tokens.size(), Set.of("END")) + 1;
            default -> at + 1;
        };
    }

    private String word(int at) {
        return tokens.get(at).key();
    }
}
