package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.sql.SqlToken.Kind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A user's SELECT, with a question mark for each {@code :name}.
 *
 * @param names of the question marks, in order
 */
public record NamedQuery(String sql, List<String> names) {
    private static final Pattern CLOCK =
            Pattern.compile("(?i)NOW|SYSDATE|CURDATE|CURRENT_(DATE|TIMESTAMP)|LOCALTIME(STAMP)?");

    /** Throws {@link IllegalArgumentException}, with the cause and the remedy, unless it is one whole query. */
    public static NamedQuery parse(String text) {
        try {
            return read(text);
        } catch (UnexpectedSqlException e) {
            throw new IllegalArgumentException("A quote or a comment is not closed.", e);
        }
    }

    private static NamedQuery read(String text) {
        SqlTokenizer tokens = new SqlTokenizer(text, 0);
        SqlToken token = tokens.next();
        require(token.key().equals("SELECT") || token.key().equals("WITH"), "It must begin with SELECT or WITH.");
        StringBuilder sql = new StringBuilder();
        List<String> names = new ArrayList<>();
        int copied = 0;
        int depth = 0;
        while (token.kind() != Kind.END) {
            SqlToken next = tokens.next();
            depth += token.key().equals("(") ? 1 : token.key().equals(")") ? -1 : 0;
            require(depth >= 0, "Its parentheses do not match.");
            require(!token.key().equals("?"), "Write a parameter as :name.");
            require(
                    depth > 0 || !token.key().equals("LIMIT"),
                    "Leave out its LIMIT: the connector pages by itself, and would take the other rows for deleted.");
            if (token.key().equals(":") && next.kind() == Kind.WORD && next.start() == token.end()) {
                names.add(tokens.text(next));
                sql.append(text, copied, token.start()).append('?');
                copied = next.end();
                next = tokens.next();
            }
            token = next;
        }
        require(depth == 0, "Its parentheses do not match.");
        String rest = text.substring(token.start()).replaceFirst("^[;\\s]+", "");
        require(new SqlTokenizer(rest, 0).next().start() == rest.length(), "Give only one statement.");
        return new NamedQuery(sql.append(text, copied, token.start()).toString().strip(), List.copyOf(names));
    }

    /** Returns the columns that are compared with the session's clock, as in {@code updated_at < NOW()}. */
    public List<String> comparedWithClock() {
        SqlTokenizer tokens = new SqlTokenizer(sql, 0);
        List<String> columns = new ArrayList<>();
        String operand = "";
        boolean compares = false;
        for (SqlToken token = tokens.next(); token.kind() != Kind.END; token = tokens.next()) {
            if (token.kind() == Kind.SYMBOL) {
                compares |= "<=>".contains(token.key());
                continue;
            }
            String next = tokens.text(token);
            if (compares
                    && CLOCK.matcher(operand).matches() != CLOCK.matcher(next).matches()) {
                columns.add(CLOCK.matcher(next).matches() ? operand : next);
            }
            operand = next;
            compares = false;
        }
        return columns;
    }

    /** Whether the rows that a condition on this parameter leaves out could be missing from a group or a window. */
    public boolean cutsGroupsBy(String parameter) {
        SqlTokenizer tokens = new SqlTokenizer(sql, 0);
        Iterator<String> marks = names.iterator();
        boolean filters = false;
        boolean groups = false;
        for (SqlToken token = tokens.next(); token.kind() != Kind.END; token = tokens.next()) {
            filters |= token.key().equals("?") && marks.next().equalsIgnoreCase(parameter);
            groups |= token.key().equals("OVER") || (filters && token.key().equals("GROUP"));
        }
        return filters && groups;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
