package dev.millrace.source.mysql.sql;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.millrace.source.mysql.connection.ResultRow;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.ForeignKey.Action;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Reads foreign keys with no privilege but SELECT. */
public final class ForeignKeys {
    private static final String CHILDREN = "SELECT TABLE_NAME FROM information_schema.KEY_COLUMN_USAGE"
            + " WHERE TABLE_SCHEMA = ? AND REFERENCED_TABLE_NAME IS NOT NULL";

    private static final String COLUMNS = "SELECT CONSTRAINT_NAME, COLUMN_NAME, REFERENCED_TABLE_SCHEMA,"
            + " REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME FROM information_schema.KEY_COLUMN_USAGE"
            + " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND REFERENCED_TABLE_NAME IS NOT NULL"
            + " ORDER BY CONSTRAINT_NAME, ORDINAL_POSITION";

    private ForeignKeys() {}

    /** Reads the table's foreign keys from its definition, since some servers hide their rules elsewhere. */
    public static List<ForeignKey> of(Connection connection, TableId child) throws SQLException {
        String show = "SHOW CREATE TABLE " + child.quoted();
        try {
            return parse(child, ResultRow.all(connection, show).get(0).get(1));
        } catch (UnexpectedSqlException e) {
            throw new SQLException("Cannot read the foreign keys in " + show, e);
        }
    }

    /** Reads the keys of a table whose definition is locked. Their rules are hidden, so each is assumed to cascade. */
    public static List<ForeignKey> assumingCascades(Connection connection, TableId child) throws SQLException {
        Map<String, List<ResultRow>> byName = ResultRow.all(connection, COLUMNS, child.db(), child.table()).stream()
                .collect(groupingBy(row -> row.get("CONSTRAINT_NAME"), TreeMap::new, toList()));
        List<ForeignKey> keys = new ArrayList<>();
        for (List<ResultRow> rows : byName.values()) {
            ResultRow first = rows.get(0);
            TableId parent = new TableId(first.get("REFERENCED_TABLE_SCHEMA"), first.get("REFERENCED_TABLE_NAME"));
            List<String> columns = ResultRow.column(rows, "COLUMN_NAME");
            List<String> parentColumns = ResultRow.column(rows, "REFERENCED_COLUMN_NAME");
            keys.add(new ForeignKey(child, columns, parent, parentColumns, Action.CASCADE, Action.CASCADE));
        }
        return keys;
    }

    /** Returns those of the tables that have a foreign key, with one query for each database. */
    public static Set<TableId> withAny(Connection connection, Collection<TableId> tables) throws SQLException {
        Set<TableId> children = new TreeSet<>();
        for (String db : tables.stream().map(TableId::db).distinct().toList()) {
            ResultRow.all(connection, CHILDREN, db).forEach(row -> children.add(new TableId(db, row.get(0))));
        }
        children.retainAll(new HashSet<>(tables));
        return children;
    }

    static List<ForeignKey> parse(TableId child, String createTable) {
        TokenCursor sql = new TokenCursor(createTable, child.db(), 0);
        List<ForeignKey> keys = new ArrayList<>();
        while (!sql.atEnd()) {
            if (sql.accept("FOREIGN", "KEY")) {
                keys.add(foreignKey(child, sql));
            } else {
                sql.take();
            }
        }
        return keys;
    }

    private static ForeignKey foreignKey(TableId child, TokenCursor sql) {
        List<String> columns = names(sql);
        sql.expect("REFERENCES");
        TableId parent = sql.table();
        List<String> parentColumns = names(sql);
        Action onDelete = Action.NONE;
        Action onUpdate = Action.NONE;
        while (!TableElementParser.atEnd(sql)) {
            if (sql.accept("ON", "DELETE")) {
                onDelete = action(sql);
            } else if (sql.accept("ON", "UPDATE")) {
                onUpdate = action(sql);
            } else {
                sql.take();
            }
        }
        return new ForeignKey(child, columns, parent, parentColumns, onDelete, onUpdate);
    }

    private static List<String> names(TokenCursor sql) {
        sql.expect("(");
        List<String> names = sql.list(sql::name);
        sql.expect(")");
        return names;
    }

    private static Action action(TokenCursor sql) {
        if (sql.accept("CASCADE")) {
            return Action.CASCADE;
        }
        return sql.accept("SET", "NULL") ? Action.SET_NULL : Action.NONE;
    }
}
