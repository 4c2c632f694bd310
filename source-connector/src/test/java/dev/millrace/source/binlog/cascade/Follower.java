package dev.millrace.source.binlog.cascade;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.binlog.change.Inbox;
import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.Message;
import dev.millrace.source.binlog.change.ReaderNotes;
import dev.millrace.source.binlog.offset.Checkpoint;
import dev.millrace.source.binlog.offset.Offsets;
import dev.millrace.source.binlog.offset.SavedTables;
import dev.millrace.source.binlog.protocol.Position;
import dev.millrace.source.binlog.stream.KnownTables;
import dev.millrace.source.binlog.stream.LogFollower;
import dev.millrace.source.binlog.stream.StreamSettings;
import dev.millrace.source.emit.Change;
import dev.millrace.source.emit.Key;
import dev.millrace.source.mysql.connection.Endpoint;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TestServers;
import dev.millrace.source.mysql.table.Shaping;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;

/** The real stream, without the re-reads that it asks for. Inserts into {@code d.fence} divide what it tells. */
final class Follower implements AutoCloseable {
    static final String FENCE = "INSERT INTO d.fence VALUES (NULL)";

    private final Endpoint endpoint;
    private final String captured;
    private final Inbox inbox = new Inbox(1 << 28);
    private final Deque<LogItem> items = new ArrayDeque<>();
    private final Map<TableId, Long> fingerprints;
    private final LogFollower follower;
    private final Thread thread = new Thread(this::run);
    private Position position;

    Follower(Endpoint endpoint, String captured) throws InterruptedException {
        this(endpoint, captured, null, new HashMap<>());
    }

    private Follower(Endpoint endpoint, String captured, Position from, Map<TableId, Long> fingerprints)
            throws InterruptedException {
        this.endpoint = endpoint;
        this.captured = captured;
        this.fingerprints = fingerprints;
        ConfigDef definitions = new ConfigDef();
        Shaping.define(definitions);
        StreamSettings settings = new StreamSettings(
                endpoint,
                Shaping.from(new AbstractConfig(definitions, Map.of(), false), "p"),
                table -> table.toString().matches("d\\.(fence|" + captured + ")"),
                List.of(),
                null,
                TestServers.PATIENCE,
                false,
                true);
        follower = new LogFollower(settings, inbox, new ReaderNotes(), from, new KnownTables(fingerprints));
        thread.start();
        receive();
    }

    /** After {@link #close}: another that goes on from here, by way of a stored offset. */
    Follower resume() throws InterruptedException {
        Checkpoint stored = Offsets.parse(Offsets.of(new Checkpoint(position, SavedTables.NONE, "", 0, 0)));
        return new Follower(endpoint, captured, stored.position(), fingerprints);
    }

    Told untilFence() throws InterruptedException {
        Told told = new Told(new TreeSet<>(), new TreeSet<>(), new TreeSet<>());
        while (true) {
            while (items.isEmpty()) {
                receive();
            }
            LogItem item = items.remove();
            if (item instanceof LogItem.Changes changes) {
                TableId table = changes.table().id();
                if (table.table().equals("fence")) {
                    return told;
                }
                changes.changes().stream().map(Change::key).forEach(key -> told.logged.add(name(table, key)));
            } else if (item instanceof LogItem.StaleKeys stale) {
                stale.keys().forEach(key -> told.reread.add(name(stale.about(), key)));
            } else if (item instanceof LogItem.StaleTable stale) {
                told.passes.add(stale.about().table());
            } else if (item instanceof LogItem.Defined defined) {
                fingerprints.put(defined.table().id(), defined.table().fingerprint());
            } else if (item instanceof LogItem.AllStale) {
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
        Message message;
        do {
            message = inbox.take(TestServers.PATIENCE.toMillis());
        } while (message instanceof Message.Connected);
        if (message instanceof Message.Failed failed) {
            throw failed.cause();
        }
        Message.LogBatch batch = (Message.LogBatch) message;
        items.addAll(batch.items());
        position = batch.place().position();
    }

    private void run() {
        try {
            follower.run();
        } catch (RuntimeException e) {
            inbox.post(new Message.Failed(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static String name(TableId table, Key key) {
        return Cells.of(key).values().stream().map(JsonNode::asText).collect(joining(",", table.table() + ":", ""));
    }

    /** Rows are named like {@code table:1,a}. */
    record Told(Set<String> logged, Set<String> reread, Set<String> passes) {}
}
