package dev.millrace.source.mysql.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A column's type, as a statement or the catalog spells it. Within one family, a type of a greater size holds each value
 * of a smaller one unchanged, and the sink maps both alike.
 *
 * @param size a length, a number of bits, digits or labels, or 0 in a family that has only one type
 * @param labels those of an ENUM or a SET
 */
public record DeclaredType(String family, long size, List<String> labels) {
    static final DeclaredType NONE = new DeclaredType("", 0, List.of());
    private static final Map<String, String> ALIASES =
            Map.of("INTEGER", "INT", "BOOL", "TINYINT", "BOOLEAN", "TINYINT", "NUMERIC", "DECIMAL", "DEC", "DECIMAL");
    private static final Map<String, Integer> BITS =
            Map.of("TINYINT", 8, "SMALLINT", 16, "MEDIUMINT", 24, "INT", 32, "BIGINT", 64);
    private static final List<String> TEXTS = List.of("TEXT", "MEDIUMTEXT", "LONGTEXT");
    private static final List<String> BLOBS = List.of("TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB");
    private static final Set<String> WITH_LENGTH = Set.of("CHAR", "VARCHAR", "VARBINARY");
    private static final int DEFAULT_DIGITS = 10;

    /** Reads the catalog's {@code COLUMN_TYPE}. */
    public static DeclaredType of(String columnType) {
        try {
            return read(new TokenCursor(columnType, "", 0));
        } catch (UnexpectedSqlException e) {
            return alone(columnType);
        }
    }

    static DeclaredType read(TokenCursor sql) {
        String word = sql.take();
        String name = sql.atAny("PRECISION", "VARYING") ? word + ' ' + sql.take() : ALIASES.getOrDefault(word, word);
        List<String> arguments = arguments(sql);
        StringBuilder options = new StringBuilder();
        while (sql.atAny("SIGNED", "UNSIGNED", "ZEROFILL", "COMPRESSED")) {
            options.append(sql.accept("SIGNED") ? "" : ' ' + sql.take());
        }
        return of(name, arguments, options.toString());
    }

    /** Whether each value of the other type has the same bytes and the same meaning in this one. */
    public boolean holds(DeclaredType other) {
        return family.equals(other.family)
                && size >= other.size
                && labelsUpTo(other.size).equals(other.labels);
    }

    public List<String> labelsUpTo(long count) {
        return labels.stream().limit(count).toList();
    }

    /** The catalog shows an emoji as a question mark, and what a backslash means depends on the session. */
    public boolean hasDoubtfulLabel() {
        return labels.stream().anyMatch(label -> label.contains("?") || label.contains("\\"));
    }

    private static DeclaredType of(String name, List<String> arguments, String options) {
        if (name.equals("ENUM") || name.equals("SET")) {
            return new DeclaredType(name, arguments.size(), arguments);
        } else if (options.contains("ZEROFILL") || !arguments.stream().allMatch(text -> text.matches("\\d{1,9}"))) {
            return alone(name + arguments + options); // With ZEROFILL, the width shows in a value's text.
        } else if (BITS.containsKey(name)) {
            boolean exceedsLong = name.equals("BIGINT") && options.contains("UNSIGNED");
            return exceedsLong ? alone(name + options) : sized("INT" + options, BITS.getOrDefault(name, 0));
        } else if (name.equals("DECIMAL")) {
            return sized(name + ' ' + number(arguments, 1, 0) + options, number(arguments, 0, DEFAULT_DIGITS));
        } else if (WITH_LENGTH.contains(name)) {
            return sized(name + options, number(arguments, 0, 1));
        } else if (arguments.isEmpty() && TEXTS.contains(name)) {
            return sized("TEXT" + options, TEXTS.indexOf(name));
        } else if (arguments.isEmpty() && BLOBS.contains(name)) {
            return sized("BLOB" + options, BLOBS.indexOf(name));
        }
        return alone(name + arguments + options);
    }

    private static List<String> arguments(TokenCursor sql) {
        List<String> arguments = new ArrayList<>();
        if (sql.accept("(")) {
            do {
                String argument = sql.takeText();
                while (!sql.atAny(",", ")")) {
                    argument = "?" + sql.takeText(); // A label in hex, or with a charset before it.
                }
                arguments.add(argument);
            } while (sql.accept(","));
            sql.expect(")");
        }
        return arguments;
    }

    private static long number(List<String> arguments, int index, long otherwise) {
        return index < arguments.size() ? Long.parseLong(arguments.get(index)) : otherwise;
    }

    private static DeclaredType sized(String family, long size) {
        return new DeclaredType(family, size, List.of());
    }

    private static DeclaredType alone(String family) {
        return sized(family, 0);
    }
}
