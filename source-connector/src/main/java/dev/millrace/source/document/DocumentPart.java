package dev.millrace.source.document;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.RowCondition;
import dev.millrace.source.mysql.table.JoinQuery.Match;
import dev.millrace.source.mysql.table.JoinQuery.Sort;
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
record DocumentPart(
        String setting,
        Role role,
        String field,
        TableId table,
        List<String> columns,
        RowCondition where,
        List<Match> on,
        List<Sort> order,
        List<DocumentPart> embeds) {
    enum Role {
        /** Each row is an object. */
        ROWS,
        /** Each row is the value of its one column. */
        VALUES,
        /** The rows are not shown, and only join the one embedded table to the table above. */
        LINK
    }

    String tableSetting() {
        return role == Role.LINK ? setting : setting + ".table";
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

    /** Ignores letter case, since people type names in any case whatever the server does. */
    boolean mayMean(TableId other) {
        return table.db().equalsIgnoreCase(other.db()) && table.table().equalsIgnoreCase(other.table());
    }

    Stream<DocumentPart> withDescendants() {
        return Stream.concat(Stream.of(this), embeds.stream().flatMap(DocumentPart::withDescendants));
    }
}
