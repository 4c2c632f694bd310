package dev.millrace.source.binlog.stream;

import dev.millrace.source.mysql.sql.ForeignKey;
import java.util.List;

/** A foreign key with an action, and where its columns are in the cells of its two tables. */
final class ForeignKeyEdge {
    final ForeignKey key;
    final TableNode child;
    final List<Integer> inParent;
    final List<Integer> inChild;

    private ForeignKeyEdge(ForeignKey key, TableNode parent, TableNode child) {
        this.key = key;
        this.child = child;
        inParent = parent.positions(key.parentColumns());
        inChild = child.positions(key.columns());
    }

    static void join(ForeignKey key, TableNode parent, TableNode child) {
        ForeignKeyEdge link = new ForeignKeyEdge(key, parent, child);
        parent.toChildren.add(link);
        child.toParents.add(link);
    }
}
