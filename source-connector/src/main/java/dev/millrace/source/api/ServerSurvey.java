package dev.millrace.source.api;

import dev.millrace.source.BinlogSourceSettings;
import dev.millrace.source.TableFilter;
import dev.millrace.source.api.SurveyedTable.Reference;
import dev.millrace.source.api.SurveyedTable.TypedColumn;
import dev.millrace.source.binlog.stream.StreamSettings;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.ResultRow;
import dev.millrace.source.mysql.connection.ServerChecks;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.ForeignKeys;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.mysql.table.TableKeys;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks at what a MySQL server has to offer, with a source's settings that name no tables yet. */
public final class ServerSurvey implements AutoCloseable {
    private static final String TABLES = "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE, TABLE_ROWS, DATA_LENGTH"
            + " FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_TYPE <> 'SEQUENCE'";
    private static final String COLUMNS = "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, DATA_TYPE"
            + " FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? ORDER BY ORDINAL_POSITION";

    private final StreamSettings stream;
    private final ReadSession session;

    public ServerSurvey(Map<String, String> settings) {
        stream = BinlogSourceSettings.of(settings).stream();
        session = new ReadSession(stream.endpoint(), stream.columns(), true);
    }

    /** What keeps the user from logging in, each with its remedy, under the setting that is most likely at fault. */
    public Map<String, String> loginProblems() {
        return ServerChecks.login(stream.endpoint()).stream()
                .collect(Collectors.toMap(ServerProblem::setting, ServerProblem::message, (first, later) -> first));
    }

    /** The databases in which the user can see a table, less the server's own. */
    public List<String> databases() {
        return session.ask("list the databases", session::tables).stream()
                .map(TableId::db)
                .distinct()
                .toList();
    }

    /** The account that the server has taken the user for, as a GRANT names it. */
    public String account() {
        String account = session.ask(
                "name the account", () -> String.valueOf(Jdbc.text(session.connection(), "SELECT CURRENT_USER()")));
        int at = account.lastIndexOf('@');
        return TableId.quote(account.substring(0, at)) + '@' + TableId.quote(account.substring(at + 1));
    }

    /** The tables and views of a database, by name. */
    public List<SurveyedTable> tables(String database) {
        return session.ask("describe the tables of " + database, () -> {
            Connection connection = session.connection();
            Map<TableId, CapturedTable> described = session
                    .describe(id -> id.db().equals(database))
                    .stream()
                    .collect(Collectors.toMap(CapturedTable::id, table -> table));
            Set<TableId> children = ForeignKeys.withAny(connection, described.keySet());
            Map<TableId, List<ResultRow>> columns = ResultRow.all(connection, COLUMNS, database).stream()
                    .collect(Collectors.groupingBy(ResultRow::table));
            List<SurveyedTable> tables = new ArrayList<>();
            for (ResultRow row : ResultRow.all(connection, TABLES, database)) {
                TableId id = row.table();
                if (id.db().equals(database)) { // The catalog's collation may ignore letter case.
                    List<TypedColumn> typed = columns.getOrDefault(id, List.of()).stream()
                            .map(column -> new TypedColumn(column.get("COLUMN_NAME"), column.get("DATA_TYPE")))
                            .toList();
                    tables.add(survey(row, typed, described.get(id), children.contains(id)));
                }
            }
            tables.sort(Comparator.comparing(SurveyedTable::name));
            return tables;
        });
    }

    @Override
    public void close() {
        session.close();
    }

    private SurveyedTable survey(
            ResultRow row, List<TypedColumn> columns, @Nullable CapturedTable table, boolean isChild)
            throws SQLException {
        TableId id = row.table();
        List<ServerProblem> denials =
                table == null ? List.of() : ServerChecks.unreadable(session.connection(), List.of(id));
        boolean isReadable = table != null && denials.isEmpty();
        String problem;
        if (table == null) {
            problem = row.is("TABLE_TYPE", "VIEW") ? TableFilter.VIEW_IN_BINLOG : "The user may not see its columns.";
        } else {
            problem = denials.isEmpty() ? problemOf(table) : denials.get(0).message();
        }
        return new SurveyedTable(
                id.table(),
                row.number("TABLE_ROWS"),
                row.number("DATA_LENGTH"),
                columns,
                table == null ? List.of() : table.keyColumns(),
                isChild && isReadable ? references(id) : List.of(),
                isReadable,
                problem);
    }

    private @Nullable String problemOf(CapturedTable table) {
        if (!stream.captures().test(table.id())) {
            return "Its name is that of a schema migration's working copy.";
        } else if (!TableKeys.hasOwn(table)) {
            String column = table.columnNames().stream().anyMatch("id"::equalsIgnoreCase) ? "row_id" : "id";
            return "It has no key. To give it one, run: ALTER TABLE "
                    + table.id().quoted() + " ADD " + column + " BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY;";
        }
        return table.problem();
    }

    private List<Reference> references(TableId child) throws SQLException {
        ServerInfo server = session.server();
        return ForeignKeys.assumingCascades(session.connection(), child).stream()
                .filter(key -> server.fold(key.parent().db()).equals(server.fold(child.db())))
                .map(key -> new Reference(key.columns(), key.parent().table(), key.parentColumns()))
                .toList();
    }
}
