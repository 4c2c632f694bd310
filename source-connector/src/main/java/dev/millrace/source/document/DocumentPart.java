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
 * @param columns those to show; none stands for all
 * @param on empty for the root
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
        /** Its rows only lead to those of its one embedded table. */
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

    /** People type names in any letter case, whatever the server makes of that. */
    boolean mayMean(TableId other) {
        return table.db().equalsIgnoreCase(other.db()) && table.table().equalsIgnoreCase(other.table());
    }

    Stream<DocumentPart> withDescendants() {
        return Stream.concat(Stream.of(this), embeds.stream().flatMap(DocumentPart::withDescendants));
    }
}
