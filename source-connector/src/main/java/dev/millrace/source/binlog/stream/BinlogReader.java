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
    private final BinlogBatcher outbox;
    private final BinlogSession.Carried carried;
    private final Backoff backoff = new Backoff();
    private volatile @Nullable BinlogConnections current;
    private volatile long contactMillis = System.currentTimeMillis();
    private boolean refused;
    private boolean heardSinceRefusal = true;

    /** {@code known} belongs to the stored position. */
    public BinlogReader(
            StreamSettings settings,
            TaskInbox inbox,
            ReaderFindings notes,
            @Nullable BinlogPosition stored,
            KnownTables known) {
        this.settings = settings;
        this.inbox = inbox;
        outbox = new BinlogBatcher(inbox, stored, settings.stopsAtGaps());
        DocumentTracker joins =
                new DocumentTracker(settings.documents(), settings.captures(), known.documentFingerprints, outbox::add);
        carried = new BinlogSession.Carried(outbox, joins, new TransactionBuffer(joins, MAX_HELD_BYTES), known, notes);
    }

    public void run() throws InterruptedException {
        while (!Thread.interrupted()) {
            try (BinlogConnections upstream = new BinlogConnections(settings)) {
                current = upstream;
                followWhileFit(upstream);
            } catch (IOException | SQLException e) {
                outbox.send();
                endure(e);
            } catch (RuntimeException e) {
                outbox.send();
                throw e;
            }
        }
    }

    /** From another thread, after an interrupt: ends a read that is waiting. */
    public void abort() {
        BinlogConnections upstream = current;
        if (upstream != null) {
            upstream.abort();
        }
    }

    /** When the server last sent an event or a heartbeat. */
    public long contactMillis() {
        return contactMillis;
    }

    /** If the server keeps changes out of its binlog, the task's last offset tells the next task to make up for them. */
    private void followWhileFit(BinlogConnections upstream) throws IOException, SQLException, InterruptedException {
        try {
            follow(upstream);
        } catch (ServerCheckException e) {
            BinlogPosition last = outbox.position();
            if (e.hidesChanges() && last != null) {
                outbox.stopAt(last.withOwed(last.owed().withPass()), upstream.server());
            }
            throw e;
        }
    }

    private void follow(BinlogConnections upstream) throws IOException, SQLException, InterruptedException {
        inbox.post(new TaskMessage.Connected(ServerInfo.clockNanos(upstream.sql())));
        BinlogGuard.checkServer(settings, upstream, carried.known().fingerprints.keySet());
        PositionFinder resume = new PositionFinder(upstream);
        BinlogPosition stored = outbox.position();
        Optional<BinlogPosition> found = stored == null || refused ? Optional.empty() : resume.from(stored);
        BinlogPosition from = found.isPresent() ? found.get() : resume.atEnd();
        RereadReason doubt = null;
        if (stored != null && found.isEmpty()) {
            doubt = RereadReason.POSITION_LOST;
            carried.transactions().forgetAllPrepared();
        } else if (stored != null && !resume.isSameServer(stored) && mayLackWhatWasSent(upstream)) {
            doubt = RereadReason.FAILOVER;
        }
        if (doubt != null) {
            outbox.add(new BinlogItem.AllStale(doubt));
        }
        if (doubt != null || outbox.barrier() == null) {
            carried.notes().sawUpTo(upstream.logEnd().gtids()); // An earlier run may have sent any of these.
        }
        LOG.info("Reading the binlog of {} from {}", settings.endpoint(), from);
        try (BinlogSession session = new BinlogSession(settings, upstream, carried, from)) {
            session.open(
                    found.isPresent() && stored != null && !stored.server().isEmpty(),
                    stored != null && resume.isSameServer(stored));
            refused = false;
            session.follow(this::heard);
        }
    }

    /** Only a run that has read from the old server knows how far it got. An offset lags behind what was sent. */
    private boolean mayLackWhatWasSent(BinlogConnections upstream) throws SQLException {
        CommitBarrier passed = outbox.barrier();
        if (passed == null || passed.gtids() == null) {
            return settings.rereadsAfterFailover();
        }
        Gtids read = Gtids.parse(carried.notes().gtidsSeen(), upstream.server().mariaDb());
        return !passed.gtids().areOn(upstream.sql()) || !read.areOn(upstream.sql());
    }

    private void heard() {
        contactMillis = System.currentTimeMillis();
        heardSinceRefusal = true;
        backoff.reset();
    }

    private void endure(Exception e) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        } else if (BinlogDump.isPositionLost(e) && heardSinceRefusal) {
            LOG.warn("{} cannot go on from {}: {}", settings.endpoint(), outbox.position(), e.getMessage());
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
