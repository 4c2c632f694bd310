package dev.millrace.source.mysql.table;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * As much of a table's schema as it takes to tell later that a migration has changed no value. An offset stores it,
 * since the catalog has only the newest schema. Tables of one shape have one outline, which compresses to nothing.
 *
 * @param hash covers all that decides the rows' records, except for the columns' limits and the table's name
 * @param columns the limits of each column
 */
record TableOutline(long hash, List<Limits> columns) {
    private static final Pattern LIMITS = Pattern.compile("(\\d{1,18})(!?)(\\+?)");

    /** What a migration can change about a column without changing a value. */
    record Limits(long size, boolean nullable, boolean autoIncrement) {
        @Override
        public String toString() {
            return size + (nullable ? "" : "!") + (autoIncrement ? "+" : "");
        }
    }

    /** Returns empty for a text that {@link #toString} has not written, such as that of an offset without outlines. */
    static Optional<TableOutline> parse(String text) {
        String[] parts = text.split(" ", -1);
        List<Limits> columns = new ArrayList<>();
        for (int i = 1; i < parts.length; i++) {
            Matcher limits = LIMITS.matcher(parts[i]);
            if (!limits.matches()) {
                return Optional.empty();
            }
            long size = Long.parseLong(limits.group(1));
            columns.add(
                    new Limits(size, limits.group(2).isEmpty(), !limits.group(3).isEmpty()));
        }
        return parts[0].matches("\\p{XDigit}{1,16}")
                ? Optional.of(new TableOutline(Long.parseUnsignedLong(parts[0], 16), columns))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return columns.stream().map(Limits::toString).collect(joining(" ", Long.toHexString(hash) + ' ', ""));
    }
}
