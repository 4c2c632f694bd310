package dev.millrace.source.document;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.MissingTableLookup;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Decides whether documents may be built without a table that they name. The offset does not list a table that only
 * documents use, so after a restart nothing else reports that it is hidden or missing.
 */
final class AbsentTables {

    private final Map<TableId, TableTrouble> troubled = new TreeMap<>(TableId.ANY_CASE);
    private final Set<TableId> unconfirmed = new TreeSet<>(TableId.ANY_CASE);
    private final Set<TableId> dropped = new TreeSet<>(TableId.ANY_CASE);

    void awaitConfirmation(TableId table) {
        unconfirmed.add(table);
    }

    void confirm(TableId table) {
        unconfirmed.remove(table);
    }

    void follow(TableId table, BinlogItem item) {
        if (item instanceof BinlogItem.Troubled left) {
            troubled.put(table, left.trouble());
        } else if (item instanceof BinlogItem.Defined) {
            troubled.remove(table);
            dropped.remove(table);
            confirm(table);
        } else if (item instanceof BinlogItem.Dropped) {
            troubled.remove(table);
            dropped.add(table);
        }
    }

    /**
     * Returns why the document must wait, or empty if all its absent tables are known to be gone. A missing table is
     * reported first, because the offset must keep that kind of trouble.
     *
     * @param knownAbsent whether the documents were already made without those tables
     */
    Optional<TableTrouble> troubleOf(Set<TableId> absent, boolean knownAbsent, MissingTableLookup lookup)
            throws SQLException {
        List<TableTrouble> found = new ArrayList<>();
        for (TableId table : absent) {
            TableTrouble known = troubled.get(table);
            if (known != null) {
                found.add(known);
            } else if (knownAbsent || dropped.contains(table)) {
                confirm(table);
            } else {
                lookup.probe(table)
                        .unlessGone(false, !unconfirmed.contains(table))
                        .ifPresent(found::add);
            }
        }
        return found.stream().min(Comparator.comparing(trouble -> trouble.kind() != TableTrouble.Kind.MISSING));
    }
}
