package dev.millrace.source;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.PatternList;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;

/** Decides which tables are captured. Wildcards skip the server's own databases and migrations' shadow tables. */
public record TableFilter(
        PatternList databases,
        PatternList notDatabases,
        PatternList tables,
        PatternList notTables,
        boolean allByDefault)
        implements Predicate<TableId> {
    public static final String TABLES = "table.include.list";
    public static final ServerProblem NOTHING_LEFT = new ServerProblem(
            TABLES, "The include and exclude lists leave no table to capture. Name one that the user has SELECT on.");

    public static final String VIEW_IN_BINLOG = "It is a view, which the binlog does not cover."
            + " Select from it in a document's statement, or capture its tables.";

    private static final String NOT_TABLES = "table.exclude.list";
    private static final String DATABASES = "database.include.list";
    private static final String NOT_DATABASES = "database.exclude.list";
    private static final Set<String> SYSTEM = Set.of("mysql", "sys", "information_schema", "performance_schema");
    /** Matches the shadow tables of gh-ost, of pt-online-schema-change, and of the server's own ALTER. */
    private static final Pattern SHADOW = Pattern.compile("_.+_(gho|ghc|ghk|del|new|old)|#sql.*", Pattern.DOTALL);

    private static final Pattern FULL_NAME = Pattern.compile("([^.*+?|(\\[\\\\]+)\\.([^.*+?|(\\[\\\\]+)");

    /** {@code noneIf} says when no table is captured by default. */
    public static void define(ConfigDef settings, String noneIf) {
        definePatterns(
                settings,
                TABLES,
                "Regular expressions over `db.table` for the tables to capture. By default all, or none if " + noneIf
                        + ".");
        definePatterns(settings, NOT_TABLES, "The same, for tables to leave out.");
        definePatterns(settings, DATABASES, "Regular expressions for the databases to look in. By default, all.");
        definePatterns(settings, NOT_DATABASES, "The same, for databases to leave out.");
    }

    static void definePatterns(ConfigDef settings, String name, String meaning) {
        settings.define(name, ConfigDef.Type.STRING, "", PatternList.VALIDATOR, ConfigDef.Importance.MEDIUM, meaning);
    }

    public static TableFilter from(ParsedSettings config, boolean allByDefault) {
        Function<String, PatternList> list = name -> PatternList.of(config.text(name));
        return new TableFilter(
                list.apply(DATABASES),
                list.apply(NOT_DATABASES),
                list.apply(TABLES),
                list.apply(NOT_TABLES),
                allByDefault);
    }

    /**
     * Whether a table that cannot be captured makes the settings invalid. Validation cannot tell new settings from
     * reposted ones, so it accepts a table that only a wildcard matches, unless no usable table is left.
     */
    public boolean insistsOn(TableId unusable, boolean anyUsable) {
        return !anyUsable || isNamed(unusable.table());
    }

    /**
     * Returns the tables that {@code reread.tables} names in full and that do not exist. Naming one releases a held
     * table, and validation cannot see in the offset which tables are held.
     */
    public static List<TableId> absentAmong(PatternList reread, List<TableId> existing) {
        return reread.each().stream()
                .filter(pattern -> existing.stream().map(TableId::toString).noneMatch(pattern.asMatchPredicate()))
                .map(pattern -> FULL_NAME.matcher(pattern.pattern().replaceAll("\\\\[QE]|\\\\(?=\\W)|^\\^|\\$$", "")))
                .filter(Matcher::matches)
                .map(name -> new TableId(name.group(1), name.group(2)))
                .toList();
    }

    /** Returns a problem for each include pattern that matches none of these tables. One that matches a view gets its remedy. */
    public List<ServerProblem> unmatched(List<TableId> existing, List<TableId> views, String viewRemedy) {
        List<ServerProblem> problems =
                new ArrayList<>(unmatched(DATABASES, databases, existing, TableId::db, "database with tables"));
        for (Pattern pattern : tables.each()) {
            Optional<String> view = views.stream()
                    .map(TableId::toString)
                    .filter(pattern.asMatchPredicate())
                    .findFirst();
            unmatched(TABLES, new PatternList(List.of(pattern)), existing, TableId::toString, "table").stream()
                    .map(typo -> view.map(name -> new ServerProblem(
                                    TABLES, "'" + pattern + "' matches " + name + " and no table. " + viewRemedy))
                            .orElse(typo))
                    .forEach(problems::add);
        }
        return problems;
    }

    public static List<ServerProblem> unmatched(
            String setting, PatternList patterns, List<TableId> tables, Function<TableId, String> name, String what) {
        String hint = " Check its spelling, and that the user has SELECT on it."
                + (setting.equals(DATABASES) ? "" : " A pattern must match the whole of db.table, as in shop\\..*");
        return patterns.each().stream()
                .filter(pattern -> tables.stream().map(name).noneMatch(pattern.asMatchPredicate()))
                .map(pattern -> new ServerProblem(setting, "'" + pattern + "' matches no " + what + "." + hint))
                .toList();
    }

    @Override
    public boolean test(TableId table) {
        String name = table.toString();
        return (allByDefault || !databases.isEmpty() || !tables.isEmpty())
                && (databases.isEmpty() || databases.matches(table.db()))
                && (tables.isEmpty() || tables.matches(name))
                && !notDatabases.matches(table.db())
                && !notTables.matches(name)
                && (!SYSTEM.contains(table.db().toLowerCase(Locale.ROOT)) || isNamed(table.db()))
                && (!SHADOW.matcher(table.table()).matches() || isNamed(table.table()));
    }

    /** A view is taken only by name, since it may show what the settings hide in its tables. */
    public boolean takesView(TableId view) {
        Pattern name = Pattern.compile("(?iu)[.(|:]" + Pattern.quote(view.table()) + "($|[)|$])");
        return test(view)
                && tables.each().stream()
                        .map(pattern -> pattern.pattern().replaceAll("\\\\[QE]?", ""))
                        .anyMatch(name.asPredicate());
    }

    private boolean isNamed(String name) {
        return List.of(databases, tables).stream()
                .flatMap(list -> list.each().stream())
                .flatMap(pattern -> Pattern.compile("[\\\\.|()^]+").splitAsStream(pattern.pattern()))
                .anyMatch(word -> word.equalsIgnoreCase(name) || word.equalsIgnoreCase(name + '$'));
    }
}
