package dev.millrace.source.mysql.table;

import static java.util.stream.Collectors.joining;

import dev.millrace.source.mysql.column.ColumnDeclaration;
import dev.millrace.source.mysql.column.ColumnType;
import dev.millrace.source.mysql.connection.DriverPatches;
import dev.millrace.source.mysql.connection.ResultRow;
import dev.millrace.source.mysql.connection.TableId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Describes a query's result as a table named {@code id}, so that it is decoded like any table. */
public record QueryDescriber(Connection connection, TableCatalog catalog, TableId id) {
    /** A result describes these types exactly. It cannot tell an ENUM from a CHAR, or MariaDB's JSON from text. */
    private static final Set<String> PLAIN = Set.of(
            "tinyint",
            "smallint",
            "mediumint",
            "int",
            "bigint",
            "decimal",
            "float",
            "double",
            "year",
            "bit",
            "date",
            "datetime",
            "timestamp",
            "time");

    private static final int MAX_FRACTION_DIGITS = 6;

    /** The query must have no LIMIT of its own. The table has no key if the result lacks a column of {@code key}. */
    public CapturedTable describe(String query, List<@Nullable Object> parameters, List<String> key)
            throws SQLException {
        return describe(query, parameters, key, name -> Optional.empty());
    }

    /** Describes the view {@code id}. A result need not name the tables behind a view, so the catalog gives its types. */
    public CapturedTable describeView(List<String> key) throws SQLException {
        return describe("SELECT * FROM " + id.quoted(), List.of(), key, catalog.viewSchema(connection, id)::column);
    }

    private CapturedTable describe(
            String query,
            List<@Nullable Object> parameters,
            List<String> key,
            Function<String, Optional<Column>> declared)
            throws SQLException {
        FromClause rows = FromClause.ofQuery(query, parameters);
        // It runs as a derived table first, because only a query can be one.
        List<Result> results = results(rows);
        List<Result> origins = results(rows, query + "\nLIMIT 0");
        List<TableId> sources = origins.stream()
                .map(Result::table)
                .filter(table -> !table.db().isEmpty())
                .toList();
        Map<TableId, CapturedTable> tables = catalog.describe(connection, sources);
        IntFunction<@Nullable Column> stored =
                i -> Optional.ofNullable(tables.get(origins.get(i).table()))
                        .flatMap(table -> table.schema().column(origins.get(i).column()))
                        .or(() -> declared.apply(origins.get(i).label()))
                        .orElse(null);
        List<Column> columns = columns(rows, results, stored, key);
        TableSchema keyless = new TableSchema(id, columns, List.of());
        List<Column> keyColumns =
                key.stream().flatMap(name -> keyless.column(name).stream()).toList();
        List<TableIndex> uniques = !key.isEmpty() && keyColumns.size() == key.size()
                ? List.of(TableIndex.unsorted(keyColumns))
                : List.of();
        return new CapturedTable(new TableSchema(id, columns, uniques), catalog.settings());
    }

    /** Lists the {@code db.table.column} behind each of the result's columns. An expression has no table. */
    List<String> origins(String query, List<@Nullable Object> parameters) throws SQLException {
        return results(FromClause.ofQuery(query, parameters), query + "\nLIMIT 0").stream()
                .map(result -> result.table() + "." + result.column())
                .toList();
    }

    /** Lists the names of the result's columns. */
    public List<String> names(String query) throws SQLException {
        return results(FromClause.ofQuery(query, List.of())).stream()
                .map(Result::label)
                .toList();
    }

    /** Describes the result's columns. {@code stored} gives the table's column that is selected at a position, if any. */
    public List<Column> columns(String query, IntFunction<@Nullable Column> stored, List<String> key)
            throws SQLException {
        FromClause rows = FromClause.ofQuery(query, List.of());
        return columns(rows, results(rows), stored, key);
    }

    /** Makes a table of a document's columns. */
    public CapturedTable table(List<Column> columns, List<String> key) {
        return CapturedTable.ofResult(new TableSchema(id, columns, List.of()), key, catalog.settings());
    }

    /** Whether column.exclude.list names this column of a view. */
    public boolean excludes(TableId view, String column) {
        return catalog.settings().hiddenColumns().excluded().matches(view + "." + column);
    }

    /** Adjusts any name as the settings adjust the names of columns. */
    public String fieldName(String name) {
        return catalog.settings().fieldName(name);
    }

    private List<Column> columns(
            FromClause rows, List<Result> results, IntFunction<@Nullable Column> stored, List<String> key)
            throws SQLException {
        ResultRow collations = collations(rows, results);
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < results.size(); i++) {
            boolean inKey = key.stream().anyMatch(results.get(i).label()::equalsIgnoreCase);
            // As a key, a label would be compared by its number. Its text serves as well.
            Optional<Column> origin =
                    Optional.ofNullable(stored.apply(i)).filter(column -> !inKey || !column.hasLabels());
            columns.add(column(i, results.get(i), collations.get(i), origin));
        }
        return columns;
    }

    /** A column that comes straight from a table has the type that the catalog gives it. */
    private Column column(int position, Result result, String collation, Optional<Column> stored) throws SQLException {
        String name = result.label();
        ColumnDeclaration own = result.declaration(collation);
        Column same = stored.filter(column -> mayBeOneType(column.declaration().dataType(), own.dataType()))
                .orElse(null);
        ColumnDeclaration declared = same == null ? own : same.declaration().withName(name);
        ColumnType type = same == null
                ? catalog.types().of(connection, id, own)
                : same.asSelected().type();
        ColumnSettings settings = catalog.settings();
        return new Column(
                position, declared, collation, true, type, settings.fieldName(name), settings.includes(id, name));
    }

    private static boolean mayBeOneType(String stored, String described) {
        return stored.equals(described) || (!PLAIN.contains(stored) && !PLAIN.contains(described));
    }

    private List<Result> results(FromClause rows) throws SQLException {
        return results(rows, "SELECT * FROM " + rows.sql() + " LIMIT 0");
    }

    private List<Result> results(FromClause rows, String sql) throws SQLException {
        try (PreparedStatement query = rows.prepare(connection, sql);
                ResultSet empty = query.executeQuery()) {
            ResultSetMetaData about = empty.getMetaData();
            List<Result> results = new ArrayList<>();
            for (int i = 1; i <= about.getColumnCount(); i++) {
                String db = Objects.toString(about.getCatalogName(i), "");
                results.add(new Result(
                        about.getColumnLabel(i),
                        new TableId(db, Objects.toString(about.getTableName(i), "")),
                        about.getColumnName(i),
                        DriverPatches.typeName(about, i).toLowerCase(Locale.ROOT),
                        about.getPrecision(i),
                        about.getScale(i)));
            }
            return results;
        }
    }

    /** A result's description gives the session's charset, and keys are compared in the column's. */
    private ResultRow collations(FromClause rows, List<Result> results) throws SQLException {
        String list = results.stream()
                .map(result -> "COLLATION(none." + TableId.quote(result.label()) + ")")
                .collect(joining(", "));
        String sql = "SELECT " + list + " FROM (SELECT 1) one LEFT JOIN (SELECT * FROM " + rows.sql()
                + " LIMIT 0) none ON FALSE";
        return ResultRow.all(connection, sql, rows.parameters().toArray()).get(0);
    }

    private record Result(String label, TableId table, String column, String typeName, int precision, int scale) {
        ColumnDeclaration declaration(String collation) {
            String columnType = typeName.replace("integer", "int").replace("null", "varbinary");
            String dataType = columnType.replace(" unsigned", "");
            return new ColumnDeclaration(
                    label,
                    dataType,
                    columnType,
                    collation.replaceFirst("_.*", ""),
                    PLAIN.contains(dataType) ? 0 : precision <= 0 ? Integer.MAX_VALUE : precision,
                    precision,
                    dataType.equals("decimal") ? scale : Math.min(scale, MAX_FRACTION_DIGITS),
                    "",
                    false);
        }
    }
}
