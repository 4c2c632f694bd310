package dev.millrace.source.document;

import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.sql.RowCondition;
import dev.millrace.source.mysql.table.RowReader;
import dev.millrace.source.mysql.table.TableCatalog;
import dev.millrace.source.select.SelectPlan;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the problems of new settings. A running task tolerates a dropped table or index, but this does not. */
public record DocumentChecks(
        Connection connection, TableCatalog catalog, TablesByName tables, boolean allowsUnindexed) {
    private static final int SAMPLE_ROOTS = 256;
    private static final int SAMPLE_BYTES = 1 << 20;

    /** A shard that is half made must not keep the others from starting, so one sound shard is enough. */
    public List<ServerProblem> problems(List<DocumentDefinition> definitions) throws SQLException {
        Map<String, List<ServerProblem>> byName = new LinkedHashMap<>();
        for (DocumentDefinition definition : definitions) {
            if (!List.of().equals(byName.get(definition.name()))) {
                byName.merge(
                        definition.name(), problemsOf(definition), (first, later) -> later.isEmpty() ? later : first);
            }
        }
        return byName.values().stream().flatMap(List::stream).toList();
    }

    private List<ServerProblem> problemsOf(DocumentDefinition definition) throws SQLException {
        DocumentResolver resolver = new DocumentResolver(connection, catalog, tables, definition, null);
        Set<ServerProblem> problems = new LinkedHashSet<>(resolver.missing.values());
        problems.addAll(resolver.faults);
        problems.addAll(allowsUnindexed ? List.of() : resolver.unindexed);
        for (ResolvedPart resolved : resolver.root.withDescendants().toList()) {
            RowCondition where = resolved.part().where();
            boolean isStatement = resolved.part().equals(definition.root()) && definition.statement() != null;
            if (resolved.table() != null && !where.equals(RowCondition.ALWAYS) && !isStatement) {
                String query =
                        "SELECT 1 FROM " + resolved.existing().id().quoted() + " WHERE " + where.sql() + " LIMIT 0";
                attempt(
                        resolved.part().setting() + ".where",
                        "The server refuses it: ",
                        () -> Jdbc.run(connection, query),
                        problems);
            }
        }
        SelectPlan plan = resolver.plan;
        if (plan != null && plan.statement().root() != null) {
            RowReader rows = new RowReader(connection, catalog);
            attempt(
                    definition.root().tableSetting(),
                    "",
                    () -> rows.next(plan.statement(), null, null, SAMPLE_ROOTS, SAMPLE_BYTES),
                    problems);
        }
        return List.copyOf(problems);
    }

    private static void attempt(String setting, String context, Query query, Set<ServerProblem> problems)
            throws SQLException {
        try {
            query.run();
        } catch (SQLException e) {
            if (MySqlErrors.isTransient(e)) {
                throw e;
            }
            problems.add(new ServerProblem(setting, context + MySqlErrors.message(e)));
        }
    }

    private interface Query {
        void run() throws SQLException;
    }
}
