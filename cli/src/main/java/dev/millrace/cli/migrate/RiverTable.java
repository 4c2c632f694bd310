package dev.millrace.cli.migrate;

import dev.millrace.core.PatternList;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table, or the tables of a wildcard, as a source or a rule names them. */
record RiverTable(String schema, String name) {
    private static final Pattern META = Pattern.compile("[\\\\.+*?()|\\[\\]{}^$]");
    private static final Pattern PIECE =
            Pattern.compile("\\\\.|\\[:(\\w+):]|\\[\\^|\\{\\d+,\\d*}|[\\^,;]", Pattern.DOTALL);

    static RiverTable of(ConfigNode schema, ConfigNode table) {
        RiverTable parsed = new RiverTable(schema.text(), table.text());
        if (parsed.schema.isEmpty() || parsed.name.isEmpty()) {
            throw table.failure("Name both a schema and a table.");
        }
        try {
            PatternList.of(parsed.pattern());
        } catch (IllegalArgumentException e) {
            throw table.failure(String.valueOf(e.getMessage()));
        }
        return parsed;
    }

    boolean isWildcard() {
        return META.matcher(name).find();
    }

    /** Returns the name in lower case, since the river looks rules up in any letter case. */
    String key() {
        return toString().toLowerCase(Locale.ROOT);
    }

    boolean covers(RiverTable exact) {
        return key().equals(exact.key())
                || (isWildcard() && PatternList.of(pattern()).matches(exact.toString()));
    }

    /** Returns a pattern over the whole of {@code db.table}. The river's wildcards match anywhere in a table's name. */
    String pattern() {
        String database = literal(schema) + "\\.";
        if (!isWildcard()) {
            return database + literal(name);
        } else if (name.equals("*")) {
            return database + ".*";
        }
        // The river pastes the wildcard into an SQL string, which uses up one backslash.
        String rlike = name.replaceAll("(?s)\\\\(.)", "$1");
        String java = PIECE.matcher(rlike)
                .replaceAll(piece -> Matcher.quoteReplacement(
                        switch (piece.group()) {
                            case "^" -> "(?<=^" + database + ")";
                            case ",", ";" -> literal(piece.group());
                            default -> piece.group(1) == null ? piece.group() : posixClass(piece.group(1));
                        }));
        return database + ".*(" + java + ").*";
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }

    private static String posixClass(String name) {
        return name.equals("xdigit")
                ? "\\p{XDigit}"
                : "\\p{" + name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1) + "}";
    }

    /** Escapes punctuation and blanks by code, since lists of patterns are split at punctuation and stripped. */
    private static String literal(String name) {
        return Pattern.compile("[\\p{ASCII}&&[^\\w-]]")
                .matcher(name)
                .replaceAll(found -> "\\\\x%02x".formatted((int) found.group().charAt(0)));
    }
}
