package dev.millrace.source.document;

import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.RowCondition;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.JoinQuery.Match;
import dev.millrace.source.mysql.table.JoinQuery.Sort;
import dev.millrace.source.mysql.table.JoinTable;
import dev.millrace.source.mysql.table.TableIndexes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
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
    private final Connection connection;
    private final Collection<CapturedTable> tables;
    private final Map<TableId, TableIndexes> indexes = new HashMap<>();
    private final List<ServerProblem> missing = new ArrayList<>();

    DocumentResolver(Connection connection, Collection<CapturedTable> tables, DocumentDefinition definition)
            throws SQLException {
        this.connection = connection;
        this.tables = tables;
        root = resolve(definition.root(), null);
    }

    /** Resolves a document for a reader that does not follow the binlog. Empty while the root table does not exist. */
    public static Optional<JoinedDocument> document(
            Connection connection, Collection<CapturedTable> tables, DocumentDefinition definition)
            throws SQLException {
        DocumentResolver resolver = new DocumentResolver(connection, tables, definition);
        if (!resolver.faults.isEmpty()) {
            throw new ConnectException(ServerProblem.report(resolver.faults));
        }
        return Optional.of(resolver.root)
                .filter(root -> root.table() != null)
                .map(root -> new JoinedDocument(definition, root));
    }

    /** Finds the problems of new settings. A running task tolerates a dropped table or index, but this does not. */
    public static List<ServerProblem> problems(
            Connection connection,
            Collection<CapturedTable> tables,
            DocumentDefinition definition,
            boolean allowUnindexed)
            throws SQLException {
        DocumentResolver resolver = new DocumentResolver(connection, tables, definition);
        List<ServerProblem> problems = new ArrayList<>(resolver.missing);
        problems.addAll(resolver.faults);
        problems.addAll(allowUnindexed ? List.of() : resolver.unindexed);
        for (ResolvedPart resolved : resolver.root.withDescendants().toList()) {
            resolver.tryCondition(resolved, problems);
        }
        return problems;
    }

    private ResolvedPart resolve(DocumentPart part, @Nullable CapturedTable parent) throws SQLException {
        CapturedTable table = find(part);
        List<ResolvedPart> embeds = new ArrayList<>();
        for (DocumentPart embed : part.embeds()) {
            embeds.add(resolve(embed, table));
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

    private @Nullable CapturedTable find(DocumentPart part) {
        List<CapturedTable> found = new ArrayList<>(tables);
        found.removeIf(table -> !part.mayMean(table.id()));
        if (found.size() > 1) {
            found.removeIf(table -> !table.id().equals(part.table()));
        }
        if (found.isEmpty()) {
            missing.add(new ServerProblem(
                    part.tableSetting(),
                    "There is no table " + part.table()
                            + ". Check its spelling and letter case, and that the user has SELECT on it."));
            return null;
        }
        String problem = found.get(0).problem();
        if (problem != null) {
            fault(part.tableSetting(), problem);
            return null;
        }
        return found.get(0);
    }

    private void checkColumns(ResolvedPart resolved, CapturedTable table) {
        DocumentPart part = resolved.part();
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
        for (DocumentPart embed : part.embeds()) {
            if (resolved.shownColumns().stream().anyMatch(embed.field()::equalsIgnoreCase)) {
                fault(
                        embed.tableSetting(),
                        table.id() + " has a column " + embed.field() + " too. Give the embedded"
                                + " table another name, or list the other columns in " + part.columnsSetting() + '.');
            }
        }
    }

    private void checkJoin(DocumentPart part, CapturedTable parent, CapturedTable table) throws SQLException {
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
            checkIndex(parent, part.parentJoinColumns(), setting);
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
            String quotedColumns = columns.stream().map(TableId::quote).collect(Collectors.joining(", "));
            String index =
                    TableId.quote("by_" + columns.get(0)) + " ON " + table.id().quoted();
            String message = table.id() + " has no index that begins with " + String.join(", ", columns)
                    + ", so each change would scan it. Run CREATE INDEX " + index + " (" + quotedColumns + "), or set "
                    + DocumentSettings.ALLOW_UNINDEXED + " to true.";
            unindexed.add(new ServerProblem(setting, message));
        }
    }

    private void tryCondition(ResolvedPart resolved, List<ServerProblem> problems) throws SQLException {
        RowCondition where = resolved.part().where();
        try {
            if (resolved.table() != null && !where.equals(RowCondition.ALWAYS)) {
                String table = resolved.existing().id().quoted();
                Jdbc.run(connection, "SELECT 1 FROM " + table + " WHERE " + where.sql() + " LIMIT 0");
            }
        } catch (SQLException e) {
            if (MySqlErrors.isTransient(e)) {
                throw e;
            }
            problems.add(new ServerProblem(
                    resolved.part().setting() + ".where", "The server refuses it: " + e.getMessage()));
        }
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
