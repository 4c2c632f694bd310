package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.ReaderFindings;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.protocol.BinlogDump;
import dev.millrace.source.binlog.protocol.BinlogEvent;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.binlog.protocol.PendingWork;
import dev.millrace.source.document.DocumentTracker;
import dev.millrace.source.mysql.connection.TableId;
import java.io.EOFException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;

/** Reads the binlog over one connection, until that fails. */
final class BinlogSession implements AutoCloseable {
    private final BinlogConnections connections;
    private final ReaderState state;
    private final LiveSchemaLookup lookup;
    private final PositionTracker positions;
    private final CapturedTables tables;
    private final CascadeTracker cascades;
    private final CatalogWatcher watcher;
    private final EventDispatcher dispatcher;
    private final PendingWork inherited;
    private final BinlogGuard guard;

    BinlogSession(BinlogConnections connections, ReaderState state, BinlogPosition from) throws SQLException {
        this.connections = connections;
        this.state = state;
        BinlogPosition last = state.batcher.position();
        inherited = last == null ? PendingWork.NONE : last.pending();
        guard = new BinlogGuard(connections, inherited.pass());

        StatementDecoder decoder = new StatementDecoder(connections);
        positions = new PositionTracker(connections.server(), from, connections.binlogEnd());
        lookup = new LiveSchemaLookup(connections, decoder, positions);
        SchemaTracker schemas = new SchemaTracker(lookup, state.documents, state.known);
        tables = new CapturedTables(connections, schemas, state.documents);
        var restores = new RestoreDetector(state.known.creationTimes, state.documents, CatalogWatcher::steadyMillis);
        cascades = new CascadeTracker(connections, tables, lookup, positions, item -> {
            Optional.ofNullable(item.tableId()).ifPresent(restores::afterLoggedChange);
            state.transactions.add(item);
        });
        watcher = new CatalogWatcher(connections, tables, cascades, restores);
        var statements = new StatementHandler(
                connections.server(),
                tables,
                cascades,
                state.transactions,
                watcher,
                new StatementReach(connections, lookup));
        dispatcher = new EventDispatcher(positions, decoder, statements);
    }

    /**
     * Announces each table's schema to the task's thread.
     *
     * @param takenHere false if the fingerprints come from another position
     * @param sameServer whether the position was taken on this server
     */
    void open(boolean takenHere, boolean sameServer) throws IOException, SQLException, InterruptedException {
        state.transactions.begin();
        // A binlog that was reset within a second of its creation looks like the old one, but may be shorter.
        boolean continuous = takenHere && sameServer && !positions.point().isAfter(connections.binlogEnd());
        KnownTables known = state.known;
        known.beginConnection(continuous);
        state.documents.open(connections.sql(), connections.catalog());
        state.documents.awaitConfirmation(
                document -> !continuous || known.heldDocuments.contains(document), known::isReleased);
        List<TableId> captured = tables.list();
        watcher.open(captured, continuous);
        tables.schemas.open(captured, positions.point(), takenHere);
        resolveDocuments(); // Cascades are followed for the columns that documents join on.
        cascades.open(inherited.cascadeCheck());
        settle();
        known.endRequest();
        state.batcher.send();
    }

    /** Reads events until an exception ends it, or more tables must be followed. {@code contact} runs whenever the server has been heard from. */
    void follow(Runnable contact) throws IOException, SQLException, InterruptedException {
        Long givenId = connections.settings.replicaId();
        long replicaId = givenId != null ? givenId : ThreadLocalRandom.current().nextLong(1L << 30, 1L << 32);
        try (BinlogDump dump = BinlogDump.following(
                connections.openStream(), positions.position(), replicaId, connections::openChannel)) {
            while (true) {
                step(dump);
                if (!positions.inTransaction()) {
                    tables.schemas.reach(positions.point());
                    if (guard.takePass(positions.point())) {
                        state.batcher.add(new BinlogItem.AllStale(RereadReason.BINLOG_INCOMPLETE));
                    }
                }
                settle();
                if (state.batcher.isDue(dump.hasBuffered())) {
                    contact.run();
                    state.batcher.send();
                    runPeriodicChecks();
                }
                if (state.documents.needsNewConnection() && !positions.inTransaction()) {
                    state.batcher.send();
                    return;
                }
            }
        }
    }

    private void step(BinlogDump dump) throws IOException, SQLException {
        try {
            BinlogEvent event = dump.next();
            if (event == null) {
                throw new EOFException("The server ended the binlog dump");
            }
            dispatcher.accept(event, dump);
        } catch (RuntimeException e) {
            if (e instanceof ConnectException && !(e instanceof DataException)) {
                throw e;
            }
            BinlogPoint at = dump.start();
            throw new ConnectException(
                    "Cannot read the binlog event at " + at + ": " + e.getMessage() + ". SHOW BINLOG EVENTS IN '"
                            + at.file() + "' FROM "
                            + positions.point().offset() + " lists its transaction."
                            + " To go on past it with all tables read again, reset the connector's offsets.",
                    e);
        }
    }

    private void runPeriodicChecks() throws IOException, SQLException, InterruptedException {
        if (!positions.inTransaction()) {
            connections.requireAddressUnchanged();
            List<TableId> suspects = state.findings.takeSuspects();
            if (!suspects.isEmpty()) {
                connections.renewGrants();
                tables.schemas.recheck(suspects, positions.point());
            }
            watcher.sampleIfDue(positions.point());
        }
        cascades.refresh();
        guard.recheckIfDue(this::followedTables);
    }

    private Set<TableId> followedTables() {
        Set<TableId> followed = new TreeSet<>(cascades.tables());
        followed.addAll(tables.schemas.known());
        return followed;
    }

    private void resolveDocuments() throws SQLException {
        if (state.documents.needsResolving()) {
            state.documents.resolve(connections.sql(), connections.catalog(), lookup);
        }
    }

    private void settle() throws SQLException {
        resolveDocuments();
        PendingWork pendingWork = new PendingWork(cascades.checkPending(), guard.passPending());
        state.batcher.settle(
                positions.position().withPending(pendingWork), positions.barrier(), positions.commitMillis());
    }

    @Override
    public void close() {
        cascades.close();
    }

    /** The state that survives a reconnection. */
    record ReaderState(
            BinlogBatcher batcher,
            DocumentTracker documents,
            TransactionBuffer transactions,
            KnownTables known,
            ReaderFindings findings) {}
}
