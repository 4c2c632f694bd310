package dev.millrace.cli.migrate;

import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the conditions on {@code :sql_last_value} out of a statement, which then gives every row. */
final class LastValueConditions {
    private static final int MAX_CONDITIONS = 100;
    private static final Pattern LAST_VALUE = Pattern.compile("(?i):sql_last_value\\b");
    private static final String WORD_START = "(?<![\\w.$:])";
    private static final String OPENS_CONDITION = "where|having|on|and|or";
    private static final String ENDS_CONDITION =
            "group|having|window|order|limit|union|where|natural|inner|cross|(?:left|right)(?!\\s*\\()|join|straight_join";
    private static final String BORDER = WORD_START + "(?:" + OPENS_CONDITION + "|" + ENDS_CONDITION + ")\\b";

    /** Beside one of these, TRUE in a comparison's place could change more than which rows are too old. */
    private static final String RISK = ",|" + WORD_START + "(?:select|case|when|then|else|end|not|xor|between)\\b";

    /** A condition that is taken out stands as this, until it is known whether its place can stay empty. */
    private static final String GONE = "millrace_always";

    private static final String ANY_GONE = GONE + "(?:\\s++or\\s++" + GONE + ")*+";
    private static final List<Map.Entry<String, String>> TIDYING = List.of(
            Map.entry("\\s*+\\(\\s*+" + ANY_GONE + "\\s*+\\)\\s*+", " " + GONE + " "),
            Map.entry("\\s++and\\s++" + GONE, ""),
            Map.entry(GONE + "\\s++and\\b\\s*+", ""),
            Map.entry("\\s*+\\b(?:where|having)\\s++" + ANY_GONE + "(?!\\s++(?:and|or)\\b)", ""),
            Map.entry(GONE, "TRUE"));

    private LastValueConditions() {}

    static String removeFrom(String statement) {
        String sql = statement;
        long count = LAST_VALUE.matcher(SqlFragment.of(sql).masked()).results().count();
        if (count > MAX_CONDITIONS) {
            throw refusal();
        }
        for (Matcher found = find(sql); found.find(); found = find(sql)) {
            sql = conditionAround(SqlFragment.of(sql), found.start()).replacedBy(GONE);
        }
        return tidied(sql).strip();
    }

    private static Matcher find(String sql) {
        return LAST_VALUE.matcher(SqlFragment.of(sql).masked());
    }

    /** Returns the comparison that has the parameter on its lower side. */
    private static SqlFragment conditionAround(SqlFragment whole, int at) {
        SqlFragment level = whole;
        // Go down through the parentheses that group conditions or hold a subquery.
        while (true) {
            if (level.outermost(WORD_START + "case\\b.*?\\bend\\b").stream()
                    .anyMatch(choice -> choice.start() < at && at < choice.end())) {
                throw refusal();
            }
            SqlFragment term = termAround(level, at);
            SqlFragment inner = term.outermost("\\(\\s*+\\)").stream()
                    .filter(pair -> pair.start() < at && at < pair.end())
                    .findFirst()
                    .map(pair -> term.part(pair.start() + 1, pair.end() - 1))
                    .orElse(null);
            boolean isGroup = inner != null && term.outermost("^\\(\\s*+\\)$").size() == 1;
            boolean isSubquery = inner != null && inner.code().matches("(?is)select\\b.*\\bfrom\\b.*");
            if (inner == null || !(isGroup || isSubquery)) {
                requireLowerBound(term, at);
                return term;
            } else if (!term.outermost(WORD_START + "not\\b").isEmpty()) {
                throw refusal();
            }
            level = inner;
        }
    }

    private static SqlFragment termAround(SqlFragment level, int at) {
        List<MatchResult> borders = level.outermost(BORDER);
        int from = borders.stream()
                .filter(word -> word.end() <= at)
                .mapToInt(MatchResult::end)
                .max()
                .orElse(level.start());
        int to = borders.stream()
                .filter(word -> word.start() > at)
                .mapToInt(MatchResult::start)
                .min()
                .orElse(level.end());
        return level.part(from, to);
    }

    private static void requireLowerBound(SqlFragment term, int at) {
        List<MatchResult> signs = term.outermost("[<>!=]++");
        String wanted = signs.size() == 1 && signs.get(0).start() < at ? ">=?" : "<=?";
        if (signs.size() != 1
                || !signs.get(0).group().matches(wanted)
                || !term.outermost(RISK).isEmpty()) {
            throw refusal();
        }
    }

    private static String tidied(String sql) {
        SqlFragment whole = SqlFragment.of(sql);
        for (Map.Entry<String, String> rule : TIDYING) {
            Matcher found =
                    Pattern.compile(rule.getKey(), Pattern.CASE_INSENSITIVE).matcher(whole.masked());
            if (found.find()) {
                return tidied(sql.substring(0, found.start()) + rule.getValue() + sql.substring(found.end()));
            }
        }
        return sql;
    }

    private static NotImportableException refusal() {
        return new NotImportableException(
                "Its statement uses :sql_last_value otherwise than as a lower bound, as in updated > :sql_last_value. Rewrite it, or leave out --binlog.");
    }
}
