package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.cascade.Cascades;
import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.ReaderNotes;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.binlog.protocol.Dump;
import dev.millrace.source.binlog.protocol.Event;
import dev.millrace.source.binlog.protocol.LogPoint;
import dev.millrace.source.binlog.protocol.OwedWork;
import dev.millrace.source.binlog.protocol.Position;
import dev.millrace.source.document.Joins;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Catalog;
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
final class LogSession implements AutoCloseable {
    private final StreamSettings settings;
    private final Upstream upstream;
    private final Carried carried;
    private final Survey survey;
    private final Progress progress;
    private final CapturedTables tables;
    private final Cascades cascades;
    private final CatalogWatcher watcher;
    private final Interpreter interpreter;
    private final OwedWork inherited;
    private final BinlogGuard guard;

    LogSession(StreamSettings settings, Upstream upstream, Carried carried, Position from) throws SQLException {
        this.settings = settings;
        this.upstream = upstream;
        this.carried = carried;
        Position last = carried.outbox.position();
        inherited = last == null ? OwedWork.NONE : last.owed();
        guard = new BinlogGuard(upstream, inherited.pass());
        Catalog catalog = new Catalog(settings.shaping(), upstream.server());
        StatementText text = new StatementText(upstream);
        progress = new Progress(upstream.server(), from, LogPoint.of(upstream.logEnd()));
        survey = new ServerSurvey(
                upstream, catalog, new Lookahead(upstream, text, settings::follows), progress, settings.stopsAtGaps());
        Layouts layouts = new Layouts(survey, carried.joins, carried.known);
        tables = new CapturedTables(settings, new Names(upstream, catalog), layouts, carried.joins);
        RestoreDetector restores =
                new RestoreDetector(carried.known.creationTimes, carried.joins, CatalogWatcher::steadyMillis);
        cascades = new Cascades(new CascadeHost(upstream, catalog, survey, tables, progress), item -> {
            Optional.ofNullable(item.about()).ifPresent(restores::afterLoggedChange);
            carried.transactions.add(item);
        });
        watcher = new CatalogWatcher(upstream, catalog, tables, cascades, restores);
        interpreter = new Interpreter(
                progress,
                text,
                new TableStatements(upstream.server(), tables, cascades, carried.transactions, watcher));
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
                takenHere && sameServer && !progress.position().point().isAfter(LogPoint.of(upstream.logEnd()));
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
        try (Dump dump = Dump.following(upstream.openStream(), progress.position(), replicaId, upstream::openWire)) {
            while (true) {
                step(dump);
                if (!progress.inTransaction()) {
                    tables.layouts().reach(progress.position().point());
                    if (guard.takePass(progress.position().point())) {
                        carried.outbox.add(new LogItem.AllStale(Reason.BINLOG_INCOMPLETE));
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

    private void step(Dump dump) throws IOException, SQLException {
        try {
            Event event = dump.next();
            if (event == null) {
                throw new EOFException("The server ended the binlog dump");
            }
            interpreter.accept(event, dump);
        } catch (RuntimeException e) {
            if (e instanceof ConnectException && !(e instanceof DataException)) {
                throw e;
            }
            LogPoint at = dump.start();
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
        OwedWork owed = new OwedWork(cascades.owesCheck(), guard.owesPass());
        carried.outbox.settle(progress.position().withOwed(owed), progress.barrier(), progress.commitMillis());
    }

    @Override
    public void close() {
        cascades.close();
    }

    /** What one connection leaves to the next. */
    record Carried(Outbox outbox, Joins joins, Transactions transactions, KnownTables known, ReaderNotes notes) {}
}
