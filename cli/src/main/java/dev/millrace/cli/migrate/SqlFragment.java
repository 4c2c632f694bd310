package dev.millrace.cli.migrate;

import dev.millrace.source.api.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A stretch of a statement, for cutting it up without touching strings, comments or quoted names.
 *
 * @param masked the whole statement, with only its code left to find
 */
record SqlFragment(String sql, String masked, int start, int end) {
    private static final Pattern QUOTED_NAME = Pattern.compile("`[^`]*+`");

    static SqlFragment of(String sql) {
        String masked = QUOTED_NAME
                .matcher(SqlText.mask(sql))
                .replaceAll(name -> "`" + "_".repeat(name.group().length() - 2) + "`");
        return new SqlFragment(sql, masked, 0, sql.length());
    }

    String text() {
        return sql.substring(start, end);
    }

    String code() {
        return masked.substring(start, end);
    }

    /** Returns a part, without the blanks and comments around it. Places count from the statement's start. */
    SqlFragment part(int from, int to) {
        String code = masked.substring(from, to);
        int first = from + code.length() - code.stripLeading().length();
        return new SqlFragment(sql, masked, first, first + code.strip().length());
    }

    /** Finds the matches that lie outside all parentheses of this span. */
    List<MatchResult> outermost(String regex) {
        char[] code = masked.toCharArray();
        int depth = 0;
        for (int i = start; i < end; i++) {
            depth -= code[i] == ')' ? 1 : 0;
            boolean isInside = depth > 0;
            depth += code[i] == '(' ? 1 : 0;
            code[i] = isInside ? ' ' : code[i];
        }
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL)
                .matcher(new String(code))
                .region(start, end)
                .results()
                .toList();
    }

    /** Splits at the commas outside parentheses. */
    List<SqlFragment> items() {
        List<SqlFragment> items = new ArrayList<>();
        int from = start;
        for (MatchResult comma : outermost(",")) {
            items.add(part(from, comma.start()));
            from = comma.end();
        }
        items.add(part(from, end));
        return items;
    }

    /** Returns the whole statement, with another text in place of this span. */
    String replacedBy(String other) {
        return sql.substring(0, start) + other + sql.substring(end);
    }
}
