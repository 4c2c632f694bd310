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
import dev.millrace.source.mysql.table.TableCatalog;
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

/** Reads the log over one connection, until that fails. */
final class BinlogSession implements AutoCloseable {
    private final StreamSettings settings;
    private final BinlogConnections upstream;
    private final Carried carried;
    private final SchemaLookup survey;
    private final PositionTracker progress;
    private final CapturedTables tables;
    private final CascadeTracker cascades;
    private final CatalogWatcher watcher;
    private final EventDispatcher interpreter;
    private final PendingWork inherited;
    private final BinlogGuard guard;

    BinlogSession(StreamSettings settings, BinlogConnections upstream, Carried carried, BinlogPosition from)
            throws SQLException {
        this.settings = settings;
        this.upstream = upstream;
        this.carried = carried;
        BinlogPosition last = carried.outbox.position();
        inherited = last == null ? PendingWork.NONE : last.owed();
        guard = new BinlogGuard(upstream, inherited.pass());
        TableCatalog catalog = new TableCatalog(settings.shaping(), upstream.server());
        StatementDecoder text = new StatementDecoder(upstream);
        progress = new PositionTracker(upstream.server(), from, BinlogPoint.of(upstream.logEnd()));
        survey = new LiveSchemaLookup(
                upstream,
                catalog,
                new DdlLookahead(upstream, text, settings::follows),
                progress,
                settings.stopsAtGaps());
        SchemaTracker layouts = new SchemaTracker(survey, carried.joins, carried.known);
        tables = new CapturedTables(settings, new TableNameResolver(upstream, catalog), layouts, carried.joins);
        RestoreDetector restores =
                new RestoreDetector(carried.known.creationTimes, carried.joins, CatalogWatcher::steadyMillis);
        cascades = new CascadeTracker(new SessionCascadeContext(upstream, catalog, survey, tables, progress), item -> {
            Optional.ofNullable(item.about()).ifPresent(restores::afterLoggedChange);
            carried.transactions.add(item);
        });
        watcher = new CatalogWatcher(upstream, catalog, tables, cascades, restores);
        interpreter = new EventDispatcher(
                progress,
                text,
                new StatementHandler(upstream.server(), tables, cascades, carried.transactions, watcher));
    }

    /**
     * Announces each table's layout.
     *
     * @param takenHere false if the fingerprints come from another position
     * @param sameServer whether the position was taken on this server
     */
    void open(boolean takenHere, boolean sameServer) throws IOException, SQLException, InterruptedException {
        carried.transactions.begin();
        // A log that was reset within a second of its creation looks like the old one until it is asked for events.
        boolean continuous =
                takenHere && sameServer && !progress.position().point().isAfter(BinlogPoint.of(upstream.logEnd()));
        KnownTables known = carried.known;
        known.beginConnection(continuous);
        carried.joins.awaitConfirmation(
                document -> !continuous || known.heldDocuments.contains(document), known::isReleased);
        List<TableId> captured =
                tables.names().list().stream().filter(tables::captures).toList();
        watcher.open(captured, continuous);
        tables.layouts().open(captured, progress.position().point(), takenHere);
        cascades.open(inherited.cascadeCheck());
        settle();
        known.endRequest();
        carried.outbox.send();
    }

    /** {@code contact} is told whenever the server has been heard from. */
    void follow(Runnable contact) throws IOException, SQLException, InterruptedException {
        long replicaId = settings.replicaId() != null
                ? settings.replicaId()
                : ThreadLocalRandom.current().nextLong(1L << 30, 1L << 32);
        try (BinlogDump dump =
                BinlogDump.following(upstream.openStream(), progress.position(), replicaId, upstream::openWire)) {
            while (true) {
                step(dump);
                if (!progress.inTransaction()) {
                    tables.layouts().reach(progress.position().point());
                    if (guard.takePass(progress.position().point())) {
                        carried.outbox.add(new BinlogItem.AllStale(RereadReason.BINLOG_INCOMPLETE));
                    }
                }
                settle();
                if (carried.outbox.isDue(dump.hasBuffered())) {
                    contact.run();
                    carried.outbox.send();
                    doChores();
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
            interpreter.accept(event, dump);
        } catch (RuntimeException e) {
            if (e instanceof ConnectException && !(e instanceof DataException)) {
                throw e;
            }
            BinlogPoint at = dump.start();
            throw new ConnectException(
                    "Cannot read the binlog event at " + at + ": " + e.getMessage() + ". SHOW BINLOG EVENTS IN '"
                            + at.file() + "' FROM "
                            + progress.position().point().offset() + " lists its transaction."
                            + " To go on past it with all tables read again, reset the connector's offsets.",
                    e);
        }
    }

    private void doChores() throws IOException, SQLException, InterruptedException {
        if (!progress.inTransaction()) {
            List<TableId> suspects = carried.notes.takeSuspects();
            if (!suspects.isEmpty()) {
                upstream.renewGrants();
                tables.layouts().recheck(suspects, progress.position().point());
            }
            watcher.lookIfDue(progress.position().point());
        }
        cascades.keepUp();
        guard.recheckIfDue(this::followedTables);
    }

    private Set<TableId> followedTables() {
        Set<TableId> followed = new TreeSet<>(cascades.tables());
        followed.addAll(tables.layouts().known());
        return followed;
    }

    private void settle() throws SQLException {
        if (carried.joins.needsResolving()) {
            carried.joins.resolve(upstream.sql(), survey);
        }
        PendingWork owed = new PendingWork(cascades.owesCheck(), guard.owesPass());
        carried.outbox.settle(progress.position().withOwed(owed), progress.barrier(), progress.commitMillis());
    }

    @Override
    public void close() {
        cascades.close();
    }

    /** What one connection leaves to the next. */
    record Carried(
            BinlogBatcher outbox,
            DocumentTracker joins,
            TransactionBuffer transactions,
            KnownTables known,
            ReaderFindings notes) {}
}
