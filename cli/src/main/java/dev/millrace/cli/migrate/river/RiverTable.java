package dev.millrace.cli.migrate.river;

import dev.millrace.cli.migrate.model.ConfigNode;
import dev.millrace.core.PatternList;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table, or the tables of a wildcard, as a source or a rule names them. */
record RiverTable(String schema, String table) {
    private static final Pattern META = Pattern.compile("[\\\\.+*?()|\\[\\]{}^$]");
    private static final Pattern PIECE =
            Pattern.compile("\\\\.|\\[:(\\w+):]|\\[\\^|\\{\\d+,\\d*}|[\\^,;]", Pattern.DOTALL);

    static RiverTable of(ConfigNode schema, ConfigNode table) {
        RiverTable entry = new RiverTable(schema.text(), table.text());
        if (entry.schema.isEmpty() || entry.table.isEmpty()) {
            throw table.spot().failure("Name both a schema and a table.");
        }
        try {
            PatternList.of(entry.pattern());
        } catch (IllegalArgumentException e) {
            throw table.spot().failure(String.valueOf(e.getMessage()));
        }
        return entry;
    }

    boolean isWildcard() {
        return META.matcher(table).find();
    }

    /** The river looks rules up in any letter case. */
    String key() {
        return toString().toLowerCase(Locale.ROOT);
    }

    boolean covers(RiverTable exact) {
        return key().equals(exact.key())
                || (isWildcard() && PatternList.of(pattern()).matches(exact.toString()));
    }

    /** Over all of {@code db.table}. The river's wildcards match anywhere in a table's name. */
    String pattern() {
        String database = literal(schema) + "\\.";
        if (!isWildcard()) {
            return database + literal(table);
        } else if (table.equals("*")) {
            return database + ".*";
        }
        // The river pastes it into an SQL string, which uses up one backslash.
        String rlike = table.replaceAll("(?s)\\\\(.)", "$1");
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
        return schema + "." + table;
    }

    private static String posixClass(String name) {
        return name.equals("xdigit")
                ? "\\p{XDigit}"
                : "\\p{" + name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1) + "}";
    }

    /** By their codes, since lists of patterns are split at commas and semicolons, and stripped. */
    private static String literal(String name) {
        return Pattern.compile("[\\p{ASCII}&&[^\\w-]]")
                .matcher(name)
                .replaceAll(found -> "\\\\x%02x".formatted((int) found.group().charAt(0)));
    }
}
