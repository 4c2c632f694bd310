package dev.millrace.source.binlog.stream;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.ParsedSettings;
import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.ReaderFindings;
import dev.millrace.source.binlog.change.TaskInbox;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.binlog.merge.BinlogCheckpoint;
import dev.millrace.source.binlog.merge.BinlogOffsets;
import dev.millrace.source.binlog.merge.StoredTableState;
import dev.millrace.source.binlog.merge.StoredTableStates;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.document.DocumentCatalog;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TestServers;
import dev.millrace.source.mysql.table.ColumnSettings;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.config.ConfigDef;

/** The real stream, without the re-reads that it asks for. Inserts into {@code d.fence} divide what it tells. */
final class Follower implements AutoCloseable {
    static final String FENCE = "INSERT INTO d.fence VALUES (NULL)";

    private final MySqlEndpoint endpoint;
    private final String captured;
    private final TaskInbox inbox = new TaskInbox(1 << 28);
    private final Deque<BinlogItem> items = new ArrayDeque<>();
    private final Map<TableId, StoredTableState> tables;
    private final BinlogReader follower;
    private final Thread thread = new Thread(this::run);
    private BinlogPosition position;

    Follower(MySqlEndpoint endpoint, String captured) throws InterruptedException {
        this(endpoint, captured, null, new HashMap<>());
    }

    private Follower(
            MySqlEndpoint endpoint, String captured, BinlogPosition from, Map<TableId, StoredTableState> tables)
            throws InterruptedException {
        this.endpoint = endpoint;
        this.captured = captured;
        this.tables = tables;
        ConfigDef definitions = new ConfigDef();
        ColumnSettings.define(definitions);
        StreamSettings settings = new StreamSettings(
                endpoint,
                ColumnSettings.from(new ParsedSettings(definitions, Map.of()).throwIfAny(), "p"),
                table -> table.toString().matches("d\\.(fence|" + captured + ")"),
                DocumentCatalog.none(),
                null,
                TestServers.PATIENCE,
                false,
                true);
        follower = new BinlogReader(
                settings,
                inbox,
                new ReaderFindings(),
                from,
                new KnownTables(new StoredTableStates(tables, Map.of()), table -> false));
        thread.start();
        receive();
    }

    /** After {@link #close}: another that goes on from here, by way of a stored offset. */
    Follower resume() throws InterruptedException {
        BinlogCheckpoint stored = BinlogOffsets.parse(
                BinlogOffsets.of(new BinlogCheckpoint(position, StoredTableStates.NONE, "", 0, 0, "")));
        return new Follower(endpoint, captured, stored.position(), tables);
    }

    Told untilFence() throws InterruptedException {
        Told told = new Told(new TreeSet<>(), new TreeSet<>(), new TreeSet<>());
        while (true) {
            while (items.isEmpty()) {
                receive();
            }
            BinlogItem item = items.remove();
            if (item instanceof BinlogItem.Changes changes) {
                TableId table = changes.table().id();
                if (table.table().equals("fence")) {
                    return told;
                }
                changes.changes().stream().map(KeyedChange::key).forEach(key -> told.logged.add(name(table, key)));
            } else if (item instanceof BinlogItem.StaleKeys stale) {
                stale.keys().forEach(key -> told.reread.add(name(stale.tableId(), key)));
            } else if (item instanceof BinlogItem.StaleTable stale) {
                told.passes.add(stale.tableId().table());
            } else if (item instanceof BinlogItem.Defined defined) {
                long fingerprint = defined.table().fingerprint();
                tables.put(
                        defined.table().id(), new StoredTableState(fingerprint, 0, null, null, 0, "", List.of(), null));
            } else if (item instanceof BinlogItem.AllStale) {
                told.passes.add("*");
            }
        }
    }

    @Override
    public void close() throws InterruptedException {
        thread.interrupt();
        follower.abort();
        thread.join();
    }

    private void receive() throws InterruptedException {
        TaskMessage message;
        do {
            message = inbox.take(TestServers.PATIENCE.toMillis());
        } while (message instanceof TaskMessage.Connected);
        if (message instanceof TaskMessage.Failed failed) {
            throw failed.cause();
        }
        TaskMessage.BinlogBatch batch = (TaskMessage.BinlogBatch) message;
        items.addAll(batch.items());
        position = batch.place().position();
    }

    private void run() {
        try {
            follower.run();
        } catch (RuntimeException e) {
            inbox.post(new TaskMessage.Failed(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static String name(TableId table, RowKey key) {
        return ColumnValues.of(key).values().stream()
                .map(JsonNode::asText)
                .collect(joining(",", table.table() + ":", ""));
    }

    /** Rows are named like {@code table:1,a}. */
    record Told(Set<String> logged, Set<String> reread, Set<String> passes) {}
}
