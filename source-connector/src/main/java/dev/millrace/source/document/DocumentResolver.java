package dev.millrace.source.document;

import static java.util.Objects.requireNonNull;

import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.JoinQuery.Match;
import dev.millrace.source.mysql.table.JoinQuery.Sort;
import dev.millrace.source.mysql.table.JoinTable;
import dev.millrace.source.mysql.table.RootPath;
import dev.millrace.source.mysql.table.TableCatalog;
import dev.millrace.source.mysql.table.TableIndexes;
import dev.millrace.source.mysql.table.WatchedTable;
import dev.millrace.source.select.InvalidSelectException;
import dev.millrace.source.select.SelectPlan;
import dev.millrace.source.select.SelectStatement;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Matches a document definition with the current tables, and collects all that is wrong with it. */
public final class DocumentResolver {
    /** The resolved document, which is valid only if there are no faults. */
    final ResolvedPart root;

    final List<ServerProblem> faults = new ArrayList<>();
    final List<ServerProblem> unindexed = new ArrayList<>();
    /** The indexes that a statement would gain from. Unlike those of an embedded table, they are not required. */
    final List<String> advice = new ArrayList<>();

    final Map<TableId, ServerProblem> missing = new LinkedHashMap<>();

    /** The analysis of the root's statement, if it has one that can run. */
    final @Nullable SelectPlan plan;

    private final Connection connection;
    private final TablesByName tables;
    private final DocumentDefinition definition;
    private final Map<TableId, TableIndexes> indexes = new HashMap<>();

    /** {@code lastRoot} is the table that gave the documents their key when they were last defined, if that is known. */
    DocumentResolver(
            Connection connection,
            TableCatalog catalog,
            TablesByName tables,
            DocumentDefinition definition,
            @Nullable TableId lastRoot)
            throws SQLException {
        this.connection = connection;
        this.tables = tables;
        this.definition = definition;
        DeclaredPart top = definition.root();
        SelectStatement statement = definition.statement();
        String fault = definition.fault();
        CapturedTable rows = null;
        if (fault != null) {
            fault(top.tableSetting(), fault);
            plan = null;
        } else if (statement != null) {
            plan = plan(statement, catalog, lastRoot);
            rows = plan == null ? null : plan.statement().result();
        } else {
            plan = null;
            rows = find(top.table(), top.tableSetting());
        }
        root = resolve(top, rows, null);
        for (String field : definition.shard().values().keySet()) {
            if (rows != null && rows.keyColumns().stream().anyMatch(field::equalsIgnoreCase)) {
                fault(
                        top.tableSetting(),
                        "The key has a column " + field
                                + ", and the shard leads the key. Call the placeholder otherwise.");
            }
        }
    }

    /** Resolves a document for a reader that does not follow the binlog. Empty while the root table does not exist. */
    public static Optional<JoinedDocument> document(
            Connection connection, TableCatalog catalog, TablesByName tables, DocumentDefinition definition)
            throws SQLException {
        DocumentResolver resolver = new DocumentResolver(connection, catalog, tables, definition, null);
        if (!resolver.faults.isEmpty()) {
            throw new ConnectException(ServerProblem.report(resolver.faults));
        }
        return resolver.root.table() == null ? Optional.empty() : Optional.of(resolver.document());
    }

    /** Needs a root table, and no faults. */
    JoinedDocument document() {
        return new JoinedDocument(definition, root, plan, advice);
    }

    /** Without its root table a statement has no documents. Without another table it cannot run, which is a fault. */
    private @Nullable SelectPlan plan(SelectStatement statement, TableCatalog catalog, @Nullable TableId lastRoot)
            throws SQLException {
        String setting = definition.root().tableSetting();
        statement.tables().forEach(table -> find(table, setting));
        TableId keyed =
                lastRoot == null && definition.isShard() ? definition.root().table() : lastRoot;
        boolean isGone = missing.keySet().containsAll(statement.tables())
                || (keyed != null && missing.keySet().stream().anyMatch(keyed::equalsIgnoreCase));
        if (!isGone) {
            faults.addAll(missing.values());
        }
        if (!missing.isEmpty() || !faults.isEmpty()) {
            return null;
        }
        try {
            SelectPlan made = SelectPlan.of(
                    statement, definition.originTable(), id -> requireNonNull(tables.find(id)), connection, catalog);
            for (WatchedTable watched : made.watched()) {
                adviseIndexes(watched.path());
            }
            return made;
        } catch (InvalidSelectException e) {
            fault(setting, e.getMessage());
            return null;
        }
    }

    private void adviseIndexes(@Nullable RootPath path) throws SQLException {
        if (path != null) {
            RootPath parent = path.parent();
            adviseIndex(path.view(), path.view().keyColumns());
            adviseIndex(parent == null ? path.view() : parent.view(), path.parentColumns());
        }
    }

    private void adviseIndex(CapturedTable table, List<String> columns) throws SQLException {
        String message = lacksIndex(table, columns) + '.';
        if (!indexesOf(table).beginsWithAny(columns) && !advice.contains(message)) {
            advice.add(message);
        }
    }

    private ResolvedPart resolve(DeclaredPart part, @Nullable CapturedTable table, @Nullable CapturedTable parent)
            throws SQLException {
        List<ResolvedPart> embeds = new ArrayList<>();
        for (DeclaredPart embed : part.embeds()) {
            embeds.add(resolve(embed, find(embed.table(), embed.tableSetting()), table));
        }
        if (table == null) {
            // Rows that point at their parent's key are usually many, and rows that a parent points at are one.
            boolean unique = parent != null && !indexesOf(parent).isUnique(part.parentJoinColumns());
            return new ResolvedPart(part, null, unique, embeds);
        }
        ResolvedPart resolved = new ResolvedPart(part, table, indexesOf(table).isUnique(part.ownJoinColumns()), embeds);
        checkColumns(resolved, table);
        if (parent != null) {
            checkJoin(part, parent, table);
        }
        return resolved;
    }

    private @Nullable CapturedTable find(TableId name, String setting) {
        CapturedTable table = tables.find(name);
        if (table == null) {
            String aboutViews =
                    setting.contains(".embed.") ? " To embed a view, select from it in the document's sql." : "";
            missing.put(
                    name,
                    new ServerProblem(
                            setting,
                            "There is no table " + name
                                    + ". Check its spelling and letter case, and that the user has SELECT on it."
                                    + aboutViews));
            return null;
        }
        String problem = table.problem();
        if (problem != null) {
            fault(setting, problem);
            return null;
        }
        return table;
    }

    private void checkColumns(ResolvedPart resolved, CapturedTable table) {
        DeclaredPart part = resolved.part();
        for (String column : part.columns()) {
            if (exists(table, column, part.columnsSetting()) && !new JoinTable(table).includes(column)) {
                fault(
                        part.columnsSetting(),
                        "column.include.list or column.exclude.list leaves out " + table.id() + '.' + column + '.');
            }
        }
        for (Sort sort : part.order()) {
            exists(table, sort.column(), part.setting() + ".order");
        }
        for (DeclaredPart embed : part.embeds()) {
            if (resolved.shownColumns().stream().anyMatch(embed.field()::equalsIgnoreCase)) {
                fault(
                        embed.tableSetting(),
                        table.id() + " has a column " + embed.field() + " too. Give the embedded"
                                + " table another name, or list the other columns in " + part.columnsSetting() + '.');
            }
        }
    }

    private void checkJoin(DeclaredPart part, CapturedTable parent, CapturedTable table) throws SQLException {
        String setting = part.setting() + ".on";
        int before = faults.size();
        for (Match match : part.on()) {
            boolean parentHasIt = isJoinable(parent, match.earlier(), setting);
            if (isJoinable(table, match.own(), setting) && parentHasIt) {
                String theirs = new JoinTable(parent).sortOf(match.earlier());
                String ours = new JoinTable(table).sortOf(match.own());
                if (!theirs.equals(ours)) {
                    fault(
                            setting,
                            "%s.%s is %s, but %s.%s is %s. Alter one to match the other."
                                    .formatted(parent.id(), match.earlier(), theirs, table.id(), match.own(), ours));
                }
            }
        }
        if (faults.size() == before) {
            // Documents are read downwards, and a change finds its documents upwards.
            checkIndex(table, part.ownJoinColumns(), setting);
            if (plan == null || !parent.equals(plan.statement().result())) {
                checkIndex(parent, part.parentJoinColumns(), setting);
            }
        }
    }

    private boolean isJoinable(CapturedTable table, String column, String setting) {
        JoinTable columns = new JoinTable(table);
        if (!exists(table, column, setting)) {
            return false;
        } else if (!columns.canJoinOn(column)) {
            String sort = columns.sortOf(column);
            fault(setting, table.id() + "." + column + " is " + sort + ", which cannot be joined on.");
            return false;
        }
        return true;
    }

    private void checkIndex(CapturedTable table, List<String> columns, String setting) throws SQLException {
        if (!indexesOf(table).serves(columns)) {
            String message = lacksIndex(table, columns) + ", or set " + DocumentSettings.ALLOW_UNINDEXED + " to true.";
            unindexed.add(new ServerProblem(setting, message));
        }
    }

    private static String lacksIndex(CapturedTable table, List<String> columns) {
        JoinTable joined = new JoinTable(table);
        // An index takes only the beginning of a TEXT or a BLOB.
        String parts = columns.stream()
                .map(name -> TableId.quote(name)
                        + (joined.column(name).declaration().dataType().matches(".*(text|blob)") ? "(32)" : ""))
                .collect(Collectors.joining(", "));
        return "%s has no index that begins with %s, so each change would scan it. Run CREATE INDEX %s ON %s (%s)"
                .formatted(
                        table.id(),
                        String.join(", ", columns),
                        TableId.quote("by_" + columns.get(0)),
                        table.id().quoted(),
                        parts);
    }

    private boolean exists(CapturedTable table, String column, String setting) {
        boolean exists = new JoinTable(table).has(column);
        if (!exists) {
            String names = String.join(", ", table.columnNames());
            fault(setting, table.id() + " has no column " + column + ". It has " + names + '.');
        }
        return exists;
    }

    private TableIndexes indexesOf(CapturedTable table) throws SQLException {
        TableIndexes known = indexes.get(table.id());
        if (known == null) {
            known = TableIndexes.of(connection, table.id());
            indexes.put(table.id(), known);
        }
        return known;
    }

    private void fault(String setting, String message) {
        faults.add(new ServerProblem(setting, message));
    }
}
