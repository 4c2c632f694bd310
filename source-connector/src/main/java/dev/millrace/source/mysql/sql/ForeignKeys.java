package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.ForeignKey.Action;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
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

    /** The table's own foreign keys. They come from its definition, as some servers hide their rules elsewhere. */
    public static List<ForeignKey> of(Connection connection, TableId child) throws SQLException {
        try (java.sql.Statement show = connection.createStatement();
                ResultSet result = show.executeQuery("SHOW CREATE TABLE " + child.quoted())) {
            result.next();
            return parse(child, result.getString(2));
        } catch (UnexpectedSqlException e) {
            throw new SQLException("Cannot read the foreign keys in SHOW CREATE TABLE " + child.quoted(), e);
        }
    }

    /** For a table whose definition is locked. The rules are not shown, so each key is taken to cascade. */
    public static List<ForeignKey> assumingCascades(Connection connection, TableId child) throws SQLException {
        Map<String, TableId> parents = new TreeMap<>();
        Map<String, List<String>> columns = new HashMap<>();
        Map<String, List<String>> parentColumns = new HashMap<>();
        try (PreparedStatement query = connection.prepareStatement(COLUMNS)) {
            query.setString(1, child.db());
            query.setString(2, child.table());
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    String key = rows.getString(1);
                    parents.put(key, new TableId(rows.getString(3), rows.getString(4)));
                    columns.computeIfAbsent(key, unused -> new ArrayList<>()).add(rows.getString(2));
                    parentColumns
                            .computeIfAbsent(key, unused -> new ArrayList<>())
                            .add(rows.getString(5));
                }
            }
        }
        List<ForeignKey> keys = new ArrayList<>();
        parents.forEach((key, parent) -> keys.add(new ForeignKey(
                child,
                columns.getOrDefault(key, List.of()),
                parent,
                parentColumns.getOrDefault(key, List.of()),
                Action.CASCADE,
                Action.CASCADE)));
        return keys;
    }

    /** Those of the tables that have a foreign key, at one query for each database. */
    public static Set<TableId> withAny(Connection connection, Collection<TableId> tables) throws SQLException {
        Set<TableId> children = new TreeSet<>();
        try (PreparedStatement query = connection.prepareStatement(CHILDREN)) {
            for (String db : tables.stream().map(TableId::db).distinct().toList()) {
                query.setString(1, db);
                try (ResultSet result = query.executeQuery()) {
                    while (result.next()) {
                        children.add(new TableId(db, result.getString(1)));
                    }
                }
            }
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
        List<String> names = new ArrayList<>();
        sql.expect("(");
        do {
            names.add(sql.name());
        } while (sql.accept(","));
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
