package dev.millrace.source.mysql.table;

import dev.millrace.core.NearestName;
import dev.millrace.core.UnmatchedName;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.transforms.HidingTransforms.RowSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the patterns of {@code column.exclude.list}, and the fields of the source's transforms, that hide nothing. */
public final class HiddenColumnChecks {
    private static final Pattern WORD = Pattern.compile("(?<!\\\\)[\\p{L}\\p{N}_]+");
    private static final Pattern ENDS_IN_CHOICE = Pattern.compile("\\((?:\\?:)?(\\w+(?:\\|\\w+)+)\\)\\$?$");

    private final Connection connection;
    private final ColumnSettings settings;
    private final List<CapturedTable> tables = new ArrayList<>();
    private final List<TableColumn> columns = new ArrayList<>();
    private final List<RowSchema> rows = new ArrayList<>();
    private boolean rowsAreComplete = true;

    public HiddenColumnChecks(Connection connection, ColumnSettings settings) {
        this.connection = connection;
        this.settings = settings;
    }

    /** Adds tables that the source reads. {@code hasTopic} is false for those that only joined documents use. */
    public void addTables(Collection<CapturedTable> read, Predicate<TableId> hasTopic) {
        for (CapturedTable table : read) {
            add(table);
            if (hasTopic.test(table.id())) {
                rows.add(new RowSchema(table.id().toString(), table.schema().rowSchema()));
            }
        }
    }

    public void addStatement(CapturedTable result) {
        add(result);
        rows.add(new RowSchema(result.id().toString(), result.schema().rowSchema()));
    }

    public void addDocument(Relation document) {
        TopicSchema topic = document.topicSchema();
        rows.add(new RowSchema(topic.origin(), topic.rowType().schema()));
    }

    /** Notes that a statement or a document cannot be described, so an unmatched field may belong to it. */
    public void addUnknown() {
        rowsAreComplete = false;
    }

    /** Returns the problems for which new settings are refused. */
    public List<ServerProblem> problems() throws SQLException {
        return unmatched().stream()
                .map(name -> new ServerProblem(name.setting(), name.message()))
                .toList();
    }

    /** Tells a starting task's guard about the tables as they are now. */
    public void informGuard() throws SQLException {
        settings.guard().survey(tables, unmatched());
    }

    private List<UnmatchedName> unmatched() throws SQLException {
        HiddenColumnSettings hidden = settings.hiddenColumns();
        List<UnmatchedName> unmatched = new ArrayList<>();
        if (!hidden.mayBeMissing()) {
            for (Pattern pattern : hidden.excluded().each()) {
                if (columns.stream().anyMatch(column -> column.matches(pattern))) {
                    checkChoices(pattern, unmatched);
                } else if (rowsAreComplete) {
                    checkUnmatched(pattern, unmatched);
                }
            }
        }
        if (rowsAreComplete) {
            unmatched.addAll(hidden.transforms().unmatched(rows));
        }
        return unmatched;
    }

    private void add(CapturedTable table) {
        tables.add(table);
        for (Column column : table.schema().columns()) {
            columns.add(new TableColumn(table.id(), column.name(), column.included()));
        }
    }

    /** In {@code (token|pasword)} one choice matches, which must not hide the typo in the other. */
    private void checkChoices(Pattern pattern, List<UnmatchedName> unmatched) {
        Matcher choices = ENDS_IN_CHOICE.matcher(pattern.pattern());
        for (String word : choices.find() ? choices.group(1).split("\\|", -1) : new String[0]) {
            List<TableColumn> beside = columnsBeside(pattern, word);
            Set<String> leaking = tablesWithTypo(beside, word);
            if (!leaking.isEmpty() && beside.stream().noneMatch(column -> word.equalsIgnoreCase(column.name()))) {
                unmatched.add(describe(word, word, beside, leaking));
            }
        }
    }

    private void checkUnmatched(Pattern pattern, List<UnmatchedName> unmatched) throws SQLException {
        String word = WORD.matcher(pattern.pattern())
                .results()
                .map(MatchResult::group)
                .reduce("", (first, second) -> second);
        Predicate<TableColumn> isNamesake = column -> word.equalsIgnoreCase(column.name());
        // Connectors often share one list, so a column of a table that is not captured is no typo.
        if (!TableCatalog.findColumns(connection, pattern.asMatchPredicate()).isEmpty()) {
            return;
        }
        List<TableColumn> beside = columnsBeside(pattern, word);
        if (beside.isEmpty()) {
            unmatched.add(describe(pattern.pattern(), word, columns, tablesShowing(columns, isNamesake)));
        } else {
            unmatched.add(describe(pattern.pattern(), word, beside, tablesWithTypo(beside, word)));
        }
    }

    /** Returns the columns of the tables in which the pattern would match a column of this name. */
    private List<TableColumn> columnsBeside(Pattern pattern, String name) {
        return columns.stream()
                .filter(column -> pattern.matcher(column.table() + "." + name).matches())
                .toList();
    }

    private static Set<String> tablesShowing(List<TableColumn> columns, Predicate<TableColumn> wanted) {
        return columns.stream()
                .filter(column -> column.included() && wanted.test(column))
                .map(column -> column.table().toString())
                .collect(Collectors.toSet());
    }

    private static Set<String> tablesWithTypo(List<TableColumn> columns, String word) {
        return tablesShowing(columns, column -> NearestName.isTypo(word, column.name()));
    }

    private static UnmatchedName describe(String typed, String word, List<TableColumn> near, Set<String> leaking) {
        String nearest = NearestName.among(word, near, TableColumn::name)
                .map(column -> column.table() + "." + column.name())
                .orElse(null);
        return new UnmatchedName(ColumnSettings.EXCLUDE, typed, nearest, HiddenColumnSettings.ALLOW_MISSING, leaking);
    }

    private record TableColumn(TableId table, String name, boolean included) {
        boolean matches(Pattern pattern) {
            return pattern.matcher(table + "." + name).matches();
        }
    }
}
