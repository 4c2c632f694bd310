package dev.millrace.source.binlog.change;

import dev.millrace.source.mysql.connection.TableId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the thread that reads tables finds out for the thread that reads the log. */
public final class ReaderFindings {
    private final Set<TableId> suspects = ConcurrentHashMap.newKeySet();
    private volatile String gtidsSeen = "";

    /** The table no longer has the layout that the log gave it. Its DDL is still ahead, or was never logged. */
    public void suspect(TableId table) {
        suspects.add(table);
    }

    public List<TableId> takeSuspects() {
        List<TableId> taken = List.copyOf(suspects);
        taken.forEach(suspects::remove);
        return taken;
    }

    /** Records may show these transactions, though the stream has yet to reach them. */
    public void sawUpTo(String gtids) {
        gtidsSeen = gtids;
    }

    public String gtidsSeen() {
        return gtidsSeen;
    }
}
