package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.column.ColumnTypes;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.ResultRow;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes tables from information_schema, for which SELECT on them suffices. */
public final class TableCatalog {
    private static final int TABLES_PER_QUERY = 1000;
    private static final int COLUMNS_PER_FETCH = 1000;
    private static final int MYSQL_WITH_GENERATED_KEYS = 80_030;
    private static final int MYSQL_WITH_STATISTICS_CACHE = 80_003;
    private static final String TABLES = "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE, ENGINE"
            + " FROM information_schema.TABLES WHERE TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED')";
    private static final String VIEWS =
            "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE FROM information_schema.TABLES WHERE TABLE_TYPE = 'VIEW'";
    private static final String NOT_THE_SERVERS =
            " AND TABLE_SCHEMA NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')";
    private static final String COLUMN_NAMES =
            "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME FROM information_schema.COLUMNS WHERE TRUE";
    private static final String COLUMNS = "SELECT * FROM information_schema.COLUMNS WHERE TRUE";
    private static final String UNIQUES = "SELECT TABLE_SCHEMA, TABLE_NAME, INDEX_NAME, SEQ_IN_INDEX, COLUMN_NAME,"
            + " COLLATION, SUB_PART, INDEX_TYPE%s FROM information_schema.STATISTICS WHERE NON_UNIQUE = 0";
    private static final String CHECKS = "SELECT CONSTRAINT_SCHEMA TABLE_SCHEMA, TABLE_NAME, CHECK_CLAUSE"
            + " FROM information_schema.CHECK_CONSTRAINTS WHERE TRUE";

    private static final String CREATED = "SELECT TABLE_SCHEMA, TABLE_NAME, FLOOR(UNIX_TIMESTAMP(CREATE_TIME)) CREATED"
            + " FROM information_schema.TABLES WHERE TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED')";
    private static final String ACTIVITY = "SELECT TABLE_SCHEMA, TABLE_NAME, UPDATE_TIME, TABLE_ROWS,"
            + " ABS(TIMESTAMPDIFF(SECOND, UPDATE_TIME, NOW())) <= 1 RECENT FROM information_schema.TABLES WHERE TRUE";

    private final ColumnSettings settings;
    private final ServerInfo server;
    private final ColumnTypes types;

    public TableCatalog(ColumnSettings settings, ServerInfo server) {
        this.settings = settings;
        this.server = server;
        types = new ColumnTypes(settings.rendering(), server);
    }

    /** Lists the tables that the user can see, without views, sequences and the server's own tables. */
    public List<TableId> tables(Connection connection) throws SQLException {
        return ResultRow.all(connection, TABLES + NOT_THE_SERVERS).stream()
                .map(ResultRow::table)
                .sorted()
                .toList();
    }

    /** Lists the views that the user can see, without the server's own. */
    public List<TableId> views(Connection connection) throws SQLException {
        return ResultRow.all(connection, VIEWS + NOT_THE_SERVERS).stream()
                .map(ResultRow::table)
                .sorted()
                .toList();
    }

    /** Returns a view's own SELECT, which is empty for a user without SHOW VIEW. */
    public static String viewSql(Connection connection, TableId view) throws SQLException {
        String query = "SELECT VIEW_DEFINITION FROM information_schema.VIEWS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
        return Objects.toString(Jdbc.text(connection, query, view.db(), view.table()), "");
    }

    /** Returns a view's columns as the catalog declares them, or none if there is no such view. */
    TableSchema viewSchema(Connection connection, TableId view) throws SQLException {
        List<ResultRow> about =
                ask(connection, VIEWS, "TABLE_SCHEMA", List.of(view)).get(server.fold(view));
        List<ResultRow> columns =
                ask(connection, COLUMNS, "TABLE_SCHEMA", List.of(view)).get(server.fold(view));
        return about == null || columns == null
                ? new TableSchema(view, List.of(), List.of())
                : new TableSchemaBuilder(view, about.get(0), columns, List.of(), List.of())
                        .build(connection, types, settings, server);
    }

    /** Describes these tables, leaving out any that do not exist. */
    public Map<TableId, CapturedTable> describe(Connection connection, Collection<TableId> tables) throws SQLException {
        if (!server.mariaDb() && server.version() >= MYSQL_WITH_GENERATED_KEYS) {
            Jdbc.run(connection, "SET show_gipk_in_create_table_and_information_schema = ON");
        }
        Map<TableId, CapturedTable> described = new LinkedHashMap<>();
        for (List<TableId> batch : batches(tables)) {
            describe(connection, batch, described);
        }
        return described;
    }

    /** Returns creation times in epoch seconds, or 0 where the engine keeps none. Missing tables are left out. */
    public Map<TableId, Long> creationTimes(Connection connection, Collection<TableId> tables) throws SQLException {
        return askEach(connection, CREATED, tables, row -> row.number("CREATED"));
    }

    /** The server opens each table to answer this, so ask about few at a time. */
    public Map<TableId, WriteActivity> writeActivity(Connection connection, Collection<TableId> tables)
            throws SQLException {
        if (!tables.isEmpty() && !server.mariaDb() && server.version() >= MYSQL_WITH_STATISTICS_CACHE) {
            // By default the statistics are up to a day old.
            Jdbc.run(connection, "SET information_schema_stats_expiry = 0");
        }
        return askEach(
                connection,
                ACTIVITY,
                tables,
                row -> new WriteActivity(row.get("UPDATE_TIME"), row.is("RECENT", "1"), row.number("TABLE_ROWS")));
    }

    /** Describes a dropped table. It has no columns, but still has a topic, an envelope and a key for markers. */
    public CapturedTable remainsOf(TableId dropped) {
        return new CapturedTable(new TableSchema(dropped, List.of(), List.of()), settings);
    }

    /** Lists the visible columns whose {@code db.table.column} matches, outside the server's own databases. */
    static List<QualifiedColumn> findColumns(Connection connection, Predicate<String> name) throws SQLException {
        List<QualifiedColumn> found = new ArrayList<>();
        try (Statement query = connection.createStatement()) {
            query.setFetchSize(COLUMNS_PER_FETCH);
            try (ResultSet columns = query.executeQuery(COLUMN_NAMES + NOT_THE_SERVERS)) {
                while (columns.next()) {
                    TableId table = new TableId(columns.getString(1), columns.getString(2));
                    QualifiedColumn column = new QualifiedColumn(table, columns.getString(3));
                    if (name.test(column.toString())) {
                        found.add(column);
                    }
                }
                return found;
            }
        }
    }

    ColumnSettings settings() {
        return settings;
    }

    ColumnTypes types() {
        return types;
    }

    private void describe(Connection connection, List<TableId> ids, Map<TableId, CapturedTable> described)
            throws SQLException {
        String unused = server.mariaDb() ? ", IGNORED" : server.version() >= 80_000 ? ", IS_VISIBLE" : "";
        Map<TableId, List<ResultRow>> tables = ask(connection, TABLES, "TABLE_SCHEMA", ids);
        Map<TableId, List<ResultRow>> columns = ask(connection, COLUMNS, "TABLE_SCHEMA", ids);
        Map<TableId, List<ResultRow>> uniques = ask(connection, UNIQUES.formatted(unused), "TABLE_SCHEMA", ids);
        Map<TableId, List<ResultRow>> checks =
                server.mariaDb() ? ask(connection, CHECKS, "CONSTRAINT_SCHEMA", ids) : Map.of();
        for (TableId id : ids) {
            TableId folded = server.fold(id);
            if (tables.containsKey(folded) && columns.containsKey(folded)) {
                TableSchemaBuilder builder = new TableSchemaBuilder(
                        id,
                        tables.get(folded).get(0),
                        columns.get(folded),
                        uniques.getOrDefault(folded, List.of()),
                        checks.getOrDefault(folded, List.of()));
                described.put(id, new CapturedTable(builder.build(connection, types, settings, server), settings));
            }
        }
    }

    private <T> Map<TableId, T> askEach(
            Connection connection, String query, Collection<TableId> tables, Function<ResultRow, T> value)
            throws SQLException {
        Map<TableId, T> values = new HashMap<>();
        for (List<TableId> batch : batches(tables)) {
            Map<TableId, List<ResultRow>> rows = ask(connection, query, "TABLE_SCHEMA", batch);
            for (TableId id : batch) {
                rows.getOrDefault(server.fold(id), List.of()).forEach(row -> values.put(id, value.apply(row)));
            }
        }
        return values;
    }

    private static List<List<TableId>> batches(Collection<TableId> tables) {
        List<TableId> wanted = tables.stream().distinct().sorted().toList();
        List<List<TableId>> batches = new ArrayList<>();
        for (int from = 0; from < wanted.size(); from += TABLES_PER_QUERY) {
            batches.add(wanted.subList(from, Math.min(wanted.size(), from + TABLES_PER_QUERY)));
        }
        return batches;
    }

    /** The answer may cover more tables than were named, since the catalog's collation can ignore case and accents. */
    private Map<TableId, List<ResultRow>> ask(Connection connection, String query, String dbColumn, List<TableId> ids)
            throws SQLException {
        List<String> dbs = ids.stream().map(TableId::db).distinct().toList();
        List<String> tables = ids.stream().map(TableId::table).distinct().toList();
        String sql = query + " AND " + dbColumn + among(dbs) + " AND TABLE_NAME" + among(tables);
        Object[] names = Stream.concat(dbs.stream(), tables.stream()).toArray();
        return ResultRow.all(connection, sql, names).stream()
                .collect(Collectors.groupingBy(row -> server.fold(row.table())));
    }

    /** Only equality keeps MariaDB and MySQL 5.7 from listing every folder. */
    private static String among(List<String> names) {
        return names.size() == 1 ? " = ?" : " IN (" + String.join(",", Collections.nCopies(names.size(), "?")) + ")";
    }
}
