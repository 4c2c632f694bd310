package dev.millrace.source.binlog.change;

import dev.millrace.source.mysql.connection.TableId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Passes what the re-read thread finds out to the binlog thread. */
public final class ReaderFindings {
    private final Set<TableId> suspects = ConcurrentHashMap.newKeySet();
    private volatile String gtidsSeen = "";

    /** Reports a table whose schema is not the expected one. Its DDL is still ahead, or was never logged. */
    public void suspect(TableId table) {
        suspects.add(table);
    }

    public List<TableId> takeSuspects() {
        List<TableId> taken = List.copyOf(suspects);
        taken.forEach(suspects::remove);
        return taken;
    }

    /** Reports that re-read rows may show these transactions, even if the stream has not reached them. */
    public void sawUpTo(String gtids) {
        gtidsSeen = gtids;
    }

    public String gtidsSeen() {
        return gtidsSeen;
    }
}
