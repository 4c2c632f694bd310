package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.mysql.connection.TableId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Holds back items that may yet be rolled back: those after a savepoint, and those of an XA transaction until its
 * commit. All other items pass straight through. If a transaction is too large to hold, a pass repairs its tables.
 */
final class TransactionBuffer {
    private final Consumer<BinlogItem> out;
    private final long maxBytes;
    private final Map<String, Transaction> prepared = new HashMap<>();
    private long preparedBytes;
    private Transaction open = new Transaction();

    TransactionBuffer(Consumer<BinlogItem> out, long maxBytes) {
        this.out = out;
        this.maxBytes = maxBytes;
    }

    /** Begins a transaction. An unfinished one is forgotten, since the server sends it again from its start. */
    void begin() {
        open = new Transaction();
    }

    void beginXa() {
        open.xa = true;
        open.holding = true;
    }

    /** Whether items are being held back, so that the position must not advance. */
    boolean isHolding() {
        return open.holding;
    }

    void add(BinlogItem item) {
        if (item instanceof BinlogItem.Changes changes) {
            open.tables.add(changes.table().id());
        } else if (item instanceof BinlogItem.StaleKeys stale) {
            open.tables.add(stale.tableId());
        } else if (open.xa) {
            open.passes.add(item);
            return;
        }
        if (!open.holding) {
            out.accept(item);
        } else if (!open.overflowed) {
            open.held.add(item);
            open.bytes += item.heapBytes();
            if (open.bytes + (open.xa ? preparedBytes : 0) > maxBytes) {
                overflow();
            }
        }
    }

    /** Notes that rows of this transaction were sent before the connection was last lost. */
    void sentEarlier(TableId table) {
        open.tables.add(table);
        if (open.holding) {
            overflow();
        }
    }

    void savepoint(String name) {
        open.savepoints.put(name, open.held.size());
        open.holding |= !open.overflowed;
    }

    /** The rows after the savepoint are read again, since those of a table without transactions stay changed. */
    void rollbackTo(String name) {
        Integer from = open.savepoints.get(name);
        if (from == null || open.overflowed) {
            List.copyOf(open.tables).forEach(table -> add(new BinlogItem.StaleTable(table, RereadReason.ROLLBACK)));
        } else {
            open.held.subList(from, open.held.size()).replaceAll(TransactionBuffer::undone);
        }
    }

    void rollback() {
        open.held.stream().filter(item -> !(item instanceof BinlogItem.Changes)).forEach(out);
        open.tables.forEach(table -> out.accept(new BinlogItem.StaleTable(table, RereadReason.ROLLBACK)));
        begin();
    }

    void commit() {
        release(open);
        begin();
    }

    void prepare(String xid) {
        prepared.put(xid, open);
        preparedBytes += open.bytes;
        begin();
    }

    void commitPrepared(String xid) {
        Transaction transaction = prepared.get(xid);
        if (transaction == null) {
            out.accept(new BinlogItem.AllStale(RereadReason.XA));
        } else {
            release(transaction);
            forgetPrepared(xid);
        }
    }

    void forgetPrepared(String xid) {
        Transaction transaction = prepared.remove(xid);
        preparedBytes -= transaction == null ? 0 : transaction.bytes;
    }

    /** Forgets the prepared XA transactions after a gap in the binlog, in which they may have ended. */
    void forgetAllPrepared() {
        prepared.clear();
        preparedBytes = 0;
    }

    private void overflow() {
        if (!open.xa) {
            open.held.forEach(out);
            open.holding = false;
        }
        open.held.clear();
        open.bytes = 0;
        open.overflowed = true;
    }

    private void release(Transaction transaction) {
        transaction.held.forEach(out);
        transaction.passes.forEach(out);
        if (transaction.xa && transaction.overflowed) {
            transaction.tables.forEach(table -> out.accept(new BinlogItem.StaleTable(table, RereadReason.XA)));
        }
    }

    private static BinlogItem undone(BinlogItem item) {
        return item instanceof BinlogItem.Changes rows
                ? new BinlogItem.StaleKeys(
                        rows.table().id(),
                        rows.changes().stream().map(KeyedChange::key).toList(),
                        RereadReason.ROLLBACK)
                : item;
    }

    private static final class Transaction {
        final List<BinlogItem> held = new ArrayList<>();
        final Map<String, Integer> savepoints = new HashMap<>();
        final Set<TableId> tables = new LinkedHashSet<>();
        final Set<BinlogItem> passes = new LinkedHashSet<>();
        long bytes;
        boolean xa;
        boolean holding;
        boolean overflowed;
    }
}
