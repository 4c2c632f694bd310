package dev.millrace.source;

import dev.millrace.core.Patterns;
import dev.millrace.source.server.TableId;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Which tables are captured. A wildcard reaches neither the server's own databases nor a migration's shadow tables. */
record TableFilter(Patterns databases, Patterns notDatabases, Patterns tables, Patterns notTables, boolean allByDefault)
        implements Predicate<TableId> {
    private static final Set<String> SYSTEM = Set.of("mysql", "sys", "information_schema", "performance_schema");
    /** Those of gh-ost, of pt-online-schema-change, and of the server's own ALTER. */
    private static final Pattern SHADOW = Pattern.compile("_.+_(gho|ghc|ghk|del|new|old)|#sql.*", Pattern.DOTALL);

    @Override
    public boolean test(TableId table) {
        String name = table.toString();
        return (allByDefault || !databases.isEmpty() || !tables.isEmpty())
                && (databases.isEmpty() || databases.matches(table.db()))
                && (tables.isEmpty() || tables.matches(name))
                && !notDatabases.matches(table.db())
                && !notTables.matches(name)
                && (!SYSTEM.contains(lower(table.db())) || isNamed(table.db()))
                && (!SHADOW.matcher(table.table()).matches() || isNamed(table.table()));
    }

    private boolean isNamed(String name) {
        return List.of(databases, tables).stream()
                .flatMap(list -> list.each().stream())
                .flatMap(pattern -> Pattern.compile("[\\\\.|()^]+").splitAsStream(pattern.pattern()))
                .anyMatch(word -> word.equalsIgnoreCase(name) || word.equalsIgnoreCase(name + '$'));
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
