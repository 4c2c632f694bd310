package dev.millrace.source;

import dev.millrace.source.binlog.merge.RereadRequest;
import dev.millrace.source.binlog.stream.StreamSettings;
import dev.millrace.source.document.DocumentChecks;
import dev.millrace.source.document.DocumentDefinition;
import dev.millrace.source.document.DocumentResolver;
import dev.millrace.source.document.TablesByName;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.ServerChecks;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.HiddenColumnChecks;
import dev.millrace.source.mysql.table.TableCatalog;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;

/** Checks the live server for everything that would keep these settings from working. */
final class BinlogPreflight {
    private final BinlogSourceSettings settings;
    private final StreamSettings stream;
    private final TableFilter filter;
    private final RereadRequest request;
    private final List<ServerProblem> problems = new ArrayList<>();

    private BinlogPreflight(BinlogSourceSettings settings) {
        this.settings = settings;
        stream = settings.stream();
        filter = settings.filter();
        request = settings.rereads().request();
        problems.addAll(settings.documents().problems());
    }

    static List<ServerProblem> ofNewSettings(BinlogSourceSettings settings) {
        return new BinlogPreflight(settings).check(true);
    }

    /**
     * Checks settings that were validated before. An outage is no problem, nor is a missing table after a first run.
     */
    static List<ServerProblem> ofStart(BinlogSourceSettings settings, boolean hasRun) {
        List<ServerProblem> problems = new BinlogPreflight(settings)
                .check(!hasRun).stream().filter(problem -> !problem.isOutage()).toList();
        // The stream stops for hidden changes too, and unlike a refused start it can store that a pass is pending.
        return hasRun && problems.stream().anyMatch(ServerProblem::hidesChanges) ? List.of() : problems;
    }

    private List<ServerProblem> check(boolean isNew) {
        MySqlEndpoint endpoint = stream.endpoint();
        problems.addAll(ServerChecks.problems(endpoint));
        if (ServerChecks.reachable(problems)) {
            try (Connection connection = endpoint.connect()) {
                checkTables(connection, isNew);
            } catch (SQLException e) {
                String message = "Cannot list the tables of " + endpoint + ": " + e.getMessage();
                problems.add(new ServerProblem(MySqlEndpoint.HOSTNAME, message, MySqlErrors.isTransient(e)));
            }
        }
        return problems;
    }

    private void checkTables(Connection connection, boolean isNew) throws SQLException {
        TableCatalog catalog = new TableCatalog(stream.columns(), ServerInfo.of(connection));
        List<TableId> existing = catalog.tables(connection);
        List<DocumentDefinition> documents = settings.documents().problems().isEmpty()
                ? stream.documents().open(connection, catalog, List.of())
                : List.of();
        List<TableId> captured = existing.stream().filter(stream::follows).toList();
        problems.addAll(ServerChecks.unlogged(connection, captured));
        boolean hidesColumns = stream.columns().guard().isNeeded()
                && settings.documents().problems().isEmpty();
        Collection<CapturedTable> tables =
                isNew || hidesColumns ? catalog.describe(connection, captured).values() : List.of();
        if (isNew) {
            List<TableId> released = TableFilter.absentAmong(request.tables(), existing).stream()
                    .filter(stream::follows)
                    .toList();
            problems.addAll(ServerChecks.unreadable(connection, captured));
            problems.addAll(filter.unmatched(
                    Stream.concat(existing.stream(), released.stream()).toList(),
                    catalog.views(connection),
                    TableFilter.VIEW_IN_BINLOG));
            boolean hasNoTables = captured.isEmpty() && released.isEmpty();
            if (problems.isEmpty()
                    && hasNoTables
                    && stream.documents().declared().isEmpty()) {
                problems.add(TableFilter.NOTHING_LEFT);
            }
            checkDocuments(
                    new DocumentChecks(connection, catalog, new TablesByName(tables), settings.allowsUnindexedJoins()),
                    documents,
                    released);
            checkUsable(tables);
            checkRequest(
                    tables.stream().filter(table -> filter.test(table.id())).toList(), documents, released);
        }
        if (hidesColumns) {
            checkHiddenColumns(connection, catalog, tables, documents, isNew);
        }
    }

    private void checkUsable(Collection<CapturedTable> tables) {
        boolean anyUsable = tables.stream().anyMatch(table -> table.problem() == null);
        for (CapturedTable table : tables) {
            TableId id = table.id();
            boolean isNamed = filter.insistsOn(id, anyUsable)
                    || !stream.columns().keyColumns(id).isEmpty();
            if (table.problem() != null && filter.test(id) && isNamed) {
                problems.add(new ServerProblem(TableFilter.TABLES, table.problem()));
            }
        }
    }

    private void checkHiddenColumns(
            Connection connection,
            TableCatalog catalog,
            Collection<CapturedTable> tables,
            List<DocumentDefinition> documents,
            boolean isNew)
            throws SQLException {
        HiddenColumnChecks checks = new HiddenColumnChecks(connection, stream.columns());
        checks.addTables(tables, filter);
        TablesByName byName = new TablesByName(tables);
        for (DocumentDefinition definition : documents) {
            try {
                DocumentResolver.document(connection, catalog, byName, definition)
                        .ifPresentOrElse(checks::addDocument, checks::addUnknown);
            } catch (ConnectException e) {
                checks.addUnknown(); // The document's own fault is reported on its settings.
            }
        }
        List<ServerProblem> unmatched = isNew ? checks.problems() : List.of();
        problems.addAll(unmatched);
        if (unmatched.isEmpty()) {
            checks.informGuard();
        }
    }

    private void checkDocuments(DocumentChecks checks, List<DocumentDefinition> documents, List<TableId> released)
            throws SQLException {
        if (settings.documents().problems().isEmpty()) {
            problems.addAll(stream.documents().unmatched());
            problems.addAll(checks.problems(documents.stream()
                    .filter(definition -> released.stream().noneMatch(definition::involves))
                    .toList()));
        }
    }

    private void checkRequest(List<CapturedTable> tables, List<DocumentDefinition> documents, List<TableId> released) {
        List<TableId> captured = Stream.concat(
                        tables.stream().map(CapturedTable::id),
                        documents.stream().map(DocumentDefinition::id))
                .toList();
        List<TableId> nameable = new ArrayList<>(captured);
        nameable.addAll(released);
        nameable.addAll(stream.documents().declared());
        problems.addAll(TableFilter.unmatched(
                BinlogSourceConfig.REREAD_TABLES, request.tables(), nameable, TableId::toString, "captured table"));
        request.keys().fieldNames().forEachRemaining(name -> {
            if (captured.stream().noneMatch(table -> RereadRequest.names(name, table))) {
                problems.add(new ServerProblem(
                        BinlogSourceConfig.REREAD_KEYS, name + " is not a captured table. Write it as db.table."));
            }
        });
        for (CapturedTable table : tables) {
            try {
                if (table.problem() == null) {
                    request.keysOf(table);
                }
            } catch (IllegalArgumentException | ConnectException e) {
                problems.add(new ServerProblem(BinlogSourceConfig.REREAD_KEYS, String.valueOf(e.getMessage())));
            }
        }
    }
}
