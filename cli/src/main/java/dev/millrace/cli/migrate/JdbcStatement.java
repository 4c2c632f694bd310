package dev.millrace.cli.migrate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.api.SqlText;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A jdbc input's statement, and the few changes that polling it needs. Strings and comments are never touched. */
record JdbcStatement(String text) {
    private static final String COLUMN = "(?<![\\w.`])(?:[\\w`]++\\.){0,2}`?(\\w++)`?";
    private static final Pattern LAST_VALUE = regex(":sql_last_value\\b");
    private static final Pattern PARAMETER = regex(":(\\w++)");
    private static final String NOW =
            "(?:(?:now|sysdate|current_timestamp)\\s*+\\(\\s*+\\d?\\s*+\\)|current_timestamp)";
    private static final Pattern COMPARED = regex(COLUMN + "\\s*+>=?\\s*+" + LAST_VALUE + "(?!\\s*+[-+])");
    private static final Pattern FOLLOWED =
            regex(COLUMN + "\\s*+\\)?\\s*+>=?\\s*+(?:from_unixtime\\s*+\\(\\s*+)?" + LAST_VALUE);
    private static final Pattern UNTIL_NOW = regex("\\band\\s++" + COLUMN + "\\s*+<=?\\s*+" + NOW + "(?!\\s*+[-+])");
    private static final Pattern LAST_LIMIT = regex("\\blimit\\s++[:\\w]++(?:\\s*+(?:,|offset)\\s*+[:\\w]++)?\\s*+$");
    private static final Pattern PAGING =
            regex("\\blimit\\s++(?::size\\s++offset\\s++:offset|:offset\\s*+,\\s*+:size)\\b");
    private static final Pattern FROM = regex("\\bfrom\\s++(?:`?([\\w-]++)`?\\.)?`?(\\w++)");
    private static final Pattern CLOCK =
            regex("\\b(?:now|sysdate|curdate|curtime|current_date|current_time|current_timestamp|localtime)\\b");

    boolean usesLastValue() {
        return find(LAST_VALUE).isPresent();
    }

    /** Whether {@code :sql_last_value} stands anywhere but right after a column and {@code >}. */
    boolean computesWithLastValue() {
        return all(FOLLOWED).size() < all(LAST_VALUE).size();
    }

    boolean joins() {
        return find(regex("\\b(?:join|union)\\b")).isPresent();
    }

    boolean readsTheClock() {
        return find(CLOCK).isPresent();
    }

    /** Returns the first table after a FROM. */
    Optional<String> table() {
        return find(FROM).map(from -> from.group(2));
    }

    Optional<String> database() {
        return find(FROM).map(from -> from.group(1));
    }

    /** Returns the one column that is compared with {@code :sql_last_value}, if the result surely has it. */
    Optional<String> trackedColumn() {
        List<MatchResult> compared = all(COMPARED);
        if (compared.size() != 1
                || all(LAST_VALUE).size() != 1
                || all(regex("\\b(?:select|join)\\b")).size() != 1) {
            return Optional.empty();
        }
        String column = compared.get(0).group(1);
        String selected = SqlText.mask(text)
                .substring(0, find(FROM).map(MatchResult::start).orElse(0));
        return regex("(?:select(?:\\s++(?:sql_\\w++|straight_join)){0,8}|,)\\s*+(?:[\\w`]++\\.)?(?:\\*|`?" + column
                                + "`?)\\s*+(?:,|$)")
                        .matcher(selected)
                        .find()
                ? Optional.of(column)
                : Optional.empty();
    }

    JdbcStatement withoutSemicolon() {
        return replace(regex(";(?=\\s*+$)"), index -> "");
    }

    JdbcStatement withNamedParameters(IntFunction<String> names) {
        return replace(regex("\\?"), names);
    }

    JdbcStatement withLastValue(String literal) {
        return replace(LAST_VALUE, index -> literal);
    }

    JdbcStatement withoutPaging() {
        return replace(PAGING, index -> "");
    }

    JdbcStatement withoutLimit() {
        return replace(LAST_LIMIT, index -> "");
    }

    /** Drops {@code AND updated < NOW()} for a column that is followed, and leaves such a test of any other. */
    JdbcStatement withoutUpperBound() {
        List<String> followed =
                all(FOLLOWED).stream().map(found -> found.group(1)).toList();
        List<MatchResult> bounds = all(UNTIL_NOW);
        return replace(UNTIL_NOW, index -> {
            MatchResult bound = bounds.get(index);
            return followed.stream().anyMatch(bound.group(1)::equalsIgnoreCase)
                    ? ""
                    : text.substring(bound.start(), bound.end());
        });
    }

    /** Drops the statement's own ORDER BY, which a LIMIT must no longer follow. */
    JdbcStatement withoutOrder() {
        return SqlFragment.of(text).outermost("\\border\\s++by\\b").stream()
                .findFirst()
                .map(order -> new JdbcStatement(text.substring(0, order.start()).strip()))
                .orElse(this);
    }

    /** Writes each parameter's value in its place. */
    JdbcStatement withValues(JsonNode parameters) {
        List<MatchResult> names = all(PARAMETER);
        return replace(PARAMETER, index -> {
            JsonNode value = parameters.path(names.get(index).group(1));
            return value.isNumber() ? value.decimalValue().toPlainString() : QuotedText.inSql(value.asText());
        });
    }

    JdbcStatement withConstantColumn(String name) {
        return new JdbcStatement("SELECT every_row.*, 0 AS " + name + " FROM (\n" + text + "\n) AS every_row");
    }

    /** Selects each key's latest row. A window function would need MySQL 8, and would keep an index from being used. */
    String latestRowOfEach(Collection<String> keyColumns, String order) {
        StringBuilder later = new StringBuilder("later_row." + quoted(order) + " > latest_row." + quoted(order));
        keyColumns.forEach(key -> later.append(" AND later_row." + quoted(key) + " = latest_row." + quoted(key)));
        return "SELECT latest_row.* FROM (\n" + text + "\n) AS latest_row WHERE NOT EXISTS (SELECT 1 FROM (\n" + text
                + "\n) AS later_row WHERE " + later + ")";
    }

    private static String quoted(String column) {
        return "`" + column.replace("`", "``") + "`";
    }

    private JdbcStatement replace(Pattern pattern, IntFunction<String> replacement) {
        StringBuilder changed = new StringBuilder();
        int copied = 0;
        int index = 0;
        for (MatchResult found : all(pattern)) {
            changed.append(text, copied, found.start()).append(replacement.apply(index++));
            copied = found.end();
        }
        return new JdbcStatement(
                changed.append(text, copied, text.length()).toString().strip());
    }

    private Optional<MatchResult> find(Pattern pattern) {
        return all(pattern).stream().findFirst();
    }

    private List<MatchResult> all(Pattern pattern) {
        return pattern.matcher(SqlText.mask(text)).results().toList();
    }

    private static Pattern regex(String text) {
        return Pattern.compile(text, Pattern.CASE_INSENSITIVE);
    }
}
