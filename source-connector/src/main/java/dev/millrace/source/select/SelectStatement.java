package dev.millrace.source.select;

import static java.util.stream.Collectors.joining;

import dev.millrace.source.mysql.connection.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A document's SELECT for one shard, with the views that it names. Nothing in it depends on a table's columns. */
public final class SelectStatement {
    private final TokenizedSql sql;
    private final String database;
    private final List<String> key;
    private final Shard shard;
    private final Map<TableId, TokenizedSql> views;
    private final List<TableId> tables;
    private final boolean hasStar;

    private SelectStatement(
            TokenizedSql sql, String database, List<String> key, Shard shard, Map<TableId, TokenizedSql> views) {
        this.sql = sql;
        this.database = database;
        this.key = key;
        this.shard = shard;
        this.views = views;
        QueryTree tree = tree();
        tables = tree.tables.stream().map(table -> table.id).distinct().toList();
        hasStar = tree.blocks.stream().anyMatch(QueryBlock::hasStar);
        if (tables.isEmpty()) {
            throw sql.refusal(0, "It selects from no table.");
        }
    }

    /**
     * Reads a statement as the user wrote it.
     *
     * @param database that of the tables which it names without one, or ""
     * @param key the columns of the result that identify a document, or none to have them chosen
     * @throws InvalidSelectException if its result could not be kept in step
     */
    public static SelectStatement parse(String text, String database, List<String> key) {
        return new SelectStatement(SelectChecks.ofStatement(text), database, key, Shard.NONE, Map.of());
    }

    /** Lists the tables that it names.  */
    public List<TableId> tables() {
        return tables;
    }

    public boolean hasStar() {
        return hasStar;
    }

    /** Lists the views that have taken the place of their names. */
    public Set<TableId> views() {
        return views.keySet();
    }

    /** Returns the statement for a shard, with the tables of its views in the place of those. */
    public SelectStatement expand(Shard chosen, Connection connection, ViewCatalog catalog) throws SQLException {
        Map<TableId, TokenizedSql> found = new HashMap<>();
        while (true) {
            SelectStatement statement = new SelectStatement(sql, database, key, chosen, Map.copyOf(found));
            for (TableId name : statement.tables) {
                TableId view = catalog.find(name).orElse(null);
                if (view != null) {
                    found.put(name, catalog.query(connection, view));
                }
            }
            if (found.size() == statement.views.size()) {
                return statement;
            }
        }
    }

    /** The database in which the statement runs. */
    public String database() {
        return database.isEmpty() ? tables.get(0).db() : shard.fill(database);
    }

    List<String> key() {
        return key;
    }

    /** Returns all that the statement says, without its spaces and comments. */
    public String signature() {
        return Stream.concat(Stream.of(sql), new TreeMap<>(views).values().stream())
                .flatMap(text -> IntStream.range(0, text.size()).mapToObj(at -> text.text(at, at + 1)))
                .collect(joining(" "));
    }

    QueryTree tree() {
        return new QueryTree(new SqlRewrite(sql.all(), shard, database), views::get);
    }
}
