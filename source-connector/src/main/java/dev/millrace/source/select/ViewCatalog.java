package dev.millrace.source.select;

import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.ResultRow;
import dev.millrace.source.mysql.connection.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The server's views, and the queries of those that documents use. Only one thread may use it. */
public final class ViewCatalog {
    private static final String NAMES =
            "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_TYPE = 'VIEW'";

    private Set<TableId> names = Set.of();

    /** The collation and the text of each view that was asked for, or "" if the user may not see it. */
    private final Map<TableId, String> definitions = new HashMap<>();

    public Set<TableId> names() {
        return names;
    }

    /** Looks at the server again, and returns the views that have come, gone or changed since the last time. */
    public Set<TableId> refresh(Connection connection) throws SQLException {
        Set<TableId> now = ResultRow.all(connection, NAMES).stream()
                .map(ResultRow::table)
                .collect(Collectors.toCollection(TreeSet::new));
        Map<TableId, String> current = new HashMap<>();
        for (TableId view : definitions.keySet()) {
            if (now.contains(view)) {
                current.put(view, show(connection, view));
            }
        }
        Set<TableId> changed = Stream.concat(names.stream(), now.stream())
                .filter(view -> names.contains(view) != now.contains(view)
                        || !Objects.equals(definitions.get(view), current.get(view)))
                .collect(Collectors.toSet());
        names = now;
        definitions.clear();
        definitions.putAll(current);
        return changed;
    }

    /** Returns the view that a name in any letter case means. */
    public Optional<TableId> find(TableId written) {
        return names.contains(written)
                ? Optional.of(written)
                : names.stream().filter(written::equalsIgnoreCase).findFirst();
    }

    /** Returns a view's query. */
    TokenizedSql query(Connection connection, TableId view) throws SQLException {
        String definition = definitions.get(view);
        if (definition == null) {
            definition = show(connection, view);
            definitions.put(view, definition);
        }
        if (definition.isEmpty()) {
            throw new InvalidSelectException(view
                    + " is a view, and the user may not see which tables it reads. Run GRANT" + " SELECT, SHOW VIEW ON "
                    + view.quoted() + " TO that user, who also needs SELECT on those tables.");
        }
        // A view's strings compare as they did for its creator, but in a statement they would ignore letter case.
        if (!definition.matches("(?s)\\w+_ci .*|[^']*")) {
            throw new InvalidSelectException(
                    "The view " + view + " was created in a session whose strings heed letter case."
                            + " Create it again after SET NAMES utf8mb4, with COLLATE where a comparison needs it.");
        }
        return SelectChecks.ofAnyQuery(
                new TokenizedSql(queryIn(new TokenizedSql(definition, "")), " of the view " + view));
    }

    /** Takes the query out of a CREATE VIEW. A list of column names moves into a derived table around it. */
    private static String queryIn(TokenizedSql create) {
        int as = create.all().find("AS");
        SqlSpan rest = create.all().startingAt(as + 1);
        String query = rest.endingAt(rest.find(at ->
                        create.key(at).equals("WITH") && create.key(at + 2).equals("CHECK")))
                .text();
        int list = create.all().endingAt(as).find("(");
        return list == as ? query : "SELECT * FROM (" + query + ") AS view_rows " + create.text(list, as);
    }

    private static String show(Connection connection, TableId view) throws SQLException {
        try {
            // The server leaves out the name of the session's database, so the text would vary with it.
            connection.setCatalog(view.db());
            ResultRow shown = ResultRow.all(connection, "SHOW CREATE VIEW " + view.quoted())
                    .get(0);
            return shown.get("collation_connection") + ' ' + shown.get("Create View");
        } catch (SQLException e) {
            if (MySqlErrors.isTransient(e)) {
                throw e;
            }
            return "";
        }
    }
}
