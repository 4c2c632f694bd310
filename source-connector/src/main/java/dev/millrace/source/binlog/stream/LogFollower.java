package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.Barrier;
import dev.millrace.source.binlog.change.Inbox;
import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.Message;
import dev.millrace.source.binlog.change.ReaderNotes;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.binlog.protocol.Dump;
import dev.millrace.source.binlog.protocol.Gtids;
import dev.millrace.source.binlog.protocol.Position;
import dev.millrace.source.document.Joins;
import dev.millrace.source.emit.Backoff;
import dev.millrace.source.mysql.connection.Outages;
import dev.millrace.source.mysql.connection.Server;
import dev.millrace.source.mysql.connection.UnfitServerException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the binlog on a thread of its own, through outages, failovers and lost positions. */
public final class LogFollower {
    private static final Logger LOG = LoggerFactory.getLogger(LogFollower.class);
    private static final long MAX_HELD_BYTES = 16 << 20;

    private final StreamSettings settings;
    private final Inbox inbox;
    private final Outbox outbox;
    private final LogSession.Carried carried;
    private final Backoff backoff = new Backoff();
    private volatile @Nullable Upstream current;
    private volatile long contactMillis = System.currentTimeMillis();
    private boolean refused;
    private boolean heardSinceRefusal = true;

    /** {@code known} belongs to the stored position. */
    public LogFollower(
            StreamSettings settings, Inbox inbox, ReaderNotes notes, @Nullable Position stored, KnownTables known) {
        this.settings = settings;
        this.inbox = inbox;
        outbox = new Outbox(inbox, stored, settings.stopsAtGaps());
        Joins joins = new Joins(settings.documents(), settings.captures(), known.documentFingerprints, outbox::add);
        carried = new LogSession.Carried(outbox, joins, new Transactions(joins, MAX_HELD_BYTES), known, notes);
    }

    public void run() throws InterruptedException {
        while (!Thread.interrupted()) {
            try (Upstream upstream = new Upstream(settings)) {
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
        Upstream upstream = current;
        if (upstream != null) {
            upstream.abort();
        }
    }

    /** When the server last sent an event or a heartbeat. */
    public long contactMillis() {
        return contactMillis;
    }

    /** If the server keeps changes out of its binlog, the task's last offset tells the next task to make up for them. */
    private void followWhileFit(Upstream upstream) throws IOException, SQLException, InterruptedException {
        try {
            follow(upstream);
        } catch (UnfitServerException e) {
            Position last = outbox.position();
            if (e.hidesChanges() && last != null) {
                outbox.stopAt(last.withOwed(last.owed().withPass()), upstream.server());
            }
            throw e;
        }
    }

    private void follow(Upstream upstream) throws IOException, SQLException, InterruptedException {
        inbox.post(new Message.Connected(Server.clockNanos(upstream.sql())));
        BinlogGuard.checkServer(settings, upstream, carried.known().fingerprints.keySet());
        Resume resume = new Resume(upstream);
        Position stored = outbox.position();
        Optional<Position> found = stored == null || refused ? Optional.empty() : resume.from(stored);
        Position from = found.isPresent() ? found.get() : resume.atEnd();
        Reason doubt = null;
        if (stored != null && found.isEmpty()) {
            doubt = Reason.POSITION_LOST;
            carried.transactions().forgetAllPrepared();
        } else if (stored != null && !resume.isSameServer(stored) && mayLackWhatWasSent(upstream)) {
            doubt = Reason.FAILOVER;
        }
        if (doubt != null) {
            outbox.add(new LogItem.AllStale(doubt));
        }
        if (doubt != null || outbox.barrier() == null) {
            carried.notes().sawUpTo(upstream.logEnd().gtids()); // An earlier run may have sent any of these.
        }
        LOG.info("Reading the binlog of {} from {}", settings.endpoint(), from);
        try (LogSession session = new LogSession(settings, upstream, carried, from)) {
            session.open(
                    found.isPresent() && stored != null && !stored.server().isEmpty(),
                    stored != null && resume.isSameServer(stored));
            refused = false;
            session.follow(this::heard);
        }
    }

    /** Only a run that has read from the old server knows how far it got. An offset lags behind what was sent. */
    private boolean mayLackWhatWasSent(Upstream upstream) throws SQLException {
        Barrier passed = outbox.barrier();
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
        } else if (Dump.isPositionLost(e) && heardSinceRefusal) {
            LOG.warn("{} cannot go on from {}: {}", settings.endpoint(), outbox.position(), e.getMessage());
            refused = true;
            heardSinceRefusal = false;
        } else if (Outages.isTransient(e)) {
            LOG.warn("Lost the binlog of {}, and will try again: {}", settings.endpoint(), e.toString());
        } else {
            throw new ConnectException("Cannot read the binlog of " + settings.endpoint() + ": " + e.getMessage(), e);
        }
        backoff.pause();
    }
}
