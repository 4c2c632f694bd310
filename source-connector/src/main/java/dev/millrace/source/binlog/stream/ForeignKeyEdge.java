package dev.millrace.source.binlog.stream;

import dev.millrace.source.mysql.sql.ForeignKey;
import java.util.List;

/** A foreign key that cascades or sets NULL, with its columns' positions among each table's followed columns. */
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
        ForeignKeyEdge edge = new ForeignKeyEdge(key, parent, child);
        parent.toChildren.add(edge);
        child.toParents.add(edge);
    }
}
