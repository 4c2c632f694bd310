package dev.millrace.source.document;

import static java.util.stream.Collectors.joining;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.RowCondition;
import dev.millrace.source.mysql.table.JoinQuery.Match;
import dev.millrace.source.mysql.table.JoinQuery.Sort;
import dev.millrace.source.select.SelectStatement;
import dev.millrace.source.select.Shard;
import java.util.List;
import java.util.stream.Stream;

/**
 * One table of a document, as the settings declare it.
 *
 * @param setting what the names of its settings begin with
 * @param field its name in the object above; "" for the root
 * @param columns the columns to show, or none for all
 * @param on how its rows are joined to the table above; empty for the root
 */
record DeclaredPart(
        String setting,
        Role role,
        String field,
        TableId table,
        List<String> columns,
        RowCondition where,
        List<Match> on,
        List<Sort> order,
        List<DeclaredPart> embeds) {
    enum Role {
        /** Each row is an object. */
        ROWS,
        /** Each row is the value of its one column. */
        VALUES,
        /** Each row of a statement is an object. Only a root has this role. */
        STATEMENT,
        /** The rows are not shown, and only join the one embedded table to the table above. */
        LINK
    }

    String tableSetting() {
        return role == Role.LINK ? setting : setting + (role == Role.STATEMENT ? ".sql" : ".table");
    }

    String columnsSetting() {
        return setting + (role == Role.VALUES ? ".values" : ".columns");
    }

    List<String> ownJoinColumns() {
        return on.stream().map(Match::own).toList();
    }

    List<String> parentJoinColumns() {
        return on.stream().map(Match::earlier).toList();
    }

    /** Returns the part and those below it with the tables of this shard. */
    DeclaredPart in(Shard shard) {
        List<DeclaredPart> filled =
                embeds.stream().map(embed -> embed.in(shard)).toList();
        return new DeclaredPart(setting, role, field, shard.fill(table), columns, where, on, order, filled);
    }

    /** Writes a root as the statement that gives its rows, for a view or a key that the table does not have. */
    SelectStatement asStatement(List<String> key) {
        String list =
                columns.isEmpty() ? "*" : columns.stream().map(TableId::quote).collect(joining(", "));
        return SelectStatement.parse(
                "SELECT " + list + " FROM " + table.quoted() + " WHERE " + where.sql(), table.db(), key);
    }

    Stream<DeclaredPart> withDescendants() {
        return Stream.concat(Stream.of(this), embeds.stream().flatMap(DeclaredPart::withDescendants));
    }
}
