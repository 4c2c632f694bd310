package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.change.ReaderFindings;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.change.TaskInbox;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.binlog.protocol.BinlogDump;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.binlog.protocol.Gtids;
import dev.millrace.source.document.DocumentTracker;
import dev.millrace.source.emit.Backoff;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.ServerCheckException;
import dev.millrace.source.mysql.connection.ServerInfo;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the binlog on a thread of its own, through outages, failovers and lost positions. */
public final class BinlogReader {
    private static final Logger LOG = LoggerFactory.getLogger(BinlogReader.class);
    private static final long MAX_HELD_BYTES = 16 << 20;

    private final StreamSettings settings;
    private final TaskInbox inbox;
    private final BinlogBatcher batcher;
    private final BinlogSession.ReaderState state;
    private final Backoff backoff = new Backoff();
    private volatile @Nullable BinlogConnections current;
    private volatile long contactMillis = System.currentTimeMillis();
    private boolean refused;
    private boolean heardSinceRefusal = true;

    /** {@code known} belongs to the stored position. */
    public BinlogReader(
            StreamSettings settings,
            TaskInbox inbox,
            ReaderFindings findings,
            @Nullable BinlogPosition stored,
            KnownTables known) {
        this.settings = settings;
        this.inbox = inbox;
        batcher = new BinlogBatcher(inbox, stored, settings.stopsAtGaps());
        DocumentTracker documents = new DocumentTracker(
                settings.documents(), settings.captures(), known.documentFingerprints, batcher::add);
        state = new BinlogSession.ReaderState(
                batcher, documents, new TransactionBuffer(documents, MAX_HELD_BYTES), known, findings);
    }

    public void run() throws InterruptedException {
        while (!Thread.interrupted()) {
            try (BinlogConnections connections = new BinlogConnections(settings)) {
                current = connections;
                followOrQueuePass(connections);
            } catch (IOException | SQLException e) {
                batcher.send();
                recoverFrom(e);
            } catch (RuntimeException e) {
                batcher.send();
                throw e;
            }
        }
    }

    /** Ends a read that is waiting. Another thread calls this after it has interrupted the binlog thread. */
    public void abort() {
        BinlogConnections connections = current;
        if (connections != null) {
            connections.abort();
        }
    }

    /** Returns when the server last sent an event or a heartbeat. */
    public long contactMillis() {
        return contactMillis;
    }

    /** If the server keeps changes out of its binlog, the last offset tells the next task to read all tables again. */
    private void followOrQueuePass(BinlogConnections connections)
            throws IOException, SQLException, InterruptedException {
        try {
            follow(connections);
        } catch (ServerCheckException e) {
            BinlogPosition last = batcher.position();
            if (e.hidesChanges() && last != null) {
                batcher.stopAt(last.withPending(last.pending().withPass()), connections.server());
            }
            throw e;
        }
    }

    private void follow(BinlogConnections connections) throws IOException, SQLException, InterruptedException {
        inbox.post(new TaskMessage.Connected(ServerInfo.clockNanos(connections.sql())));
        BinlogGuard.checkServer(connections, state.known().fingerprints.keySet());
        PositionFinder finder = new PositionFinder(connections);
        BinlogPosition stored = batcher.position();
        Optional<BinlogPosition> found = stored == null || refused ? Optional.empty() : finder.from(stored);
        BinlogPosition from = found.isPresent() ? found.get() : finder.atEnd();
        RereadReason doubt = null;
        if (stored != null && found.isEmpty()) {
            doubt = RereadReason.POSITION_LOST;
            state.transactions().forgetAllPrepared();
        } else if (stored != null && !finder.isSameServer(stored) && mayLackWhatWasSent(connections)) {
            doubt = RereadReason.FAILOVER;
        }
        if (doubt != null) {
            batcher.add(new BinlogItem.AllStale(doubt));
        }
        if (doubt != null || batcher.barrier() == null) {
            state.findings().sawUpTo(connections.logEnd().gtids()); // An earlier run may have sent any of these.
        }
        LOG.info("Reading the binlog of {} from {}", settings.endpoint(), from);
        try (BinlogSession session = new BinlogSession(connections, state, from)) {
            session.open(
                    found.isPresent() && stored != null && !stored.server().isEmpty(),
                    stored != null && finder.isSameServer(stored));
            refused = false;
            session.follow(this::heard);
        }
    }

    /** An offset lags behind what was sent, so only a run that has read from the old server can compare exactly. */
    private boolean mayLackWhatWasSent(BinlogConnections connections) throws SQLException {
        CommitBarrier passed = batcher.barrier();
        if (passed == null || passed.gtids() == null) {
            return settings.rereadsAfterFailover();
        }
        Gtids read =
                Gtids.parse(state.findings().gtidsSeen(), connections.server().mariaDb());
        return !passed.gtids().areOn(connections.sql()) || !read.areOn(connections.sql());
    }

    private void heard() {
        contactMillis = System.currentTimeMillis();
        heardSinceRefusal = true;
        backoff.reset();
    }

    private void recoverFrom(Exception e) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        } else if (BinlogDump.isPositionLost(e) && heardSinceRefusal) {
            LOG.warn("{} cannot go on from {}: {}", settings.endpoint(), batcher.position(), e.getMessage());
            refused = true;
            heardSinceRefusal = false;
        } else if (MySqlErrors.isTransient(e)) {
            LOG.warn("Lost the binlog of {}, and will try again: {}", settings.endpoint(), e.toString());
        } else {
            throw new ConnectException("Cannot read the binlog of " + settings.endpoint() + ": " + e.getMessage(), e);
        }
        backoff.pause();
    }
}
