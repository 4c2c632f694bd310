package dev.millrace.source.binlog.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.MillraceConverter;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.PatternList;
import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.ReaderFindings;
import dev.millrace.source.binlog.change.RereadReason;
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
import dev.millrace.testbed.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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
                ColumnSettings.from(
                        new ParsedSettings(definitions, Map.of("key.converter", MillraceConverter.class.getName()))
                                .throwIfAny(),
                        "p"),
                table -> table.toString().matches("d\\.(fence|" + captured + ")"),
                DocumentCatalog.none(),
                null,
                TestServers.PATIENCE,
                false,
                true,
                true,
                PatternList.of("d\\.listed"));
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
        Told told = new Told(
                new TreeSet<>(), new TreeSet<>(), new TreeSet<>(), new TreeSet<>(), new TreeSet<>(), new TreeMap<>());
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
                changes.changes().forEach(change -> told.rows.put(name(table, change.key()), valuesOf(change)));
            } else if (item instanceof BinlogItem.StaleKeys stale) {
                stale.keys().forEach(key -> told.reread.add(name(stale.tableId(), key)));
            } else if (item instanceof BinlogItem.StaleTable stale) {
                told.passes.add(stale.tableId().table());
            } else if (item instanceof BinlogItem.Defined defined) {
                if (defined.reason() == RereadReason.DEFINITION_CHANGED) {
                    told.redefined.add(defined.table().id().table());
                }
                long fingerprint = defined.table().fingerprint();
                tables.put(
                        defined.table().id(),
                        new StoredTableState(
                                fingerprint,
                                0,
                                null,
                                null,
                                0,
                                "",
                                List.of(),
                                null,
                                defined.table().outline()));
            } else if (item instanceof BinlogItem.AllStale stale) {
                told.reasonsForAll.add(stale.reason().name());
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

    private static JsonNode valuesOf(KeyedChange change) {
        String row = new String(
                change.after() == null
                        ? change.before() == null ? change.key().json() : change.before()
                        : change.after(),
                UTF_8);
        return ((ObjectNode) Json.parse(row)).removeNulls();
    }

    /**
     * Rows are named like {@code table:1,a}.
     *
     * @param redefined the tables that get a pass for their DDL
     * @param rows the values other than NULL in each row's last image
     */
    record Told(
            Set<String> logged,
            Set<String> reread,
            Set<String> passes,
            Set<String> redefined,
            Set<String> reasonsForAll,
            Map<String, JsonNode> rows) {}
}
