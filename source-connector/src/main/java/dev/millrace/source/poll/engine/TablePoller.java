package dev.millrace.source.poll.engine;

import dev.millrace.core.Throttle;
import dev.millrace.source.emit.Backoff;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RedefinedException;
import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.emit.UnavailableException;
import dev.millrace.source.poll.engine.PageReader.Step;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One table or index on the reading thread: it decides which page is read next, and when. */
final class TablePoller {
    private static final Logger LOG = LoggerFactory.getLogger(TablePoller.class);
    /** After a pass's step that found nothing to read yet. */
    private static final long PASS_PAUSE_MILLIS = 20;

    // No follower has one of these identities, so a table whose offset holds one is loaded again.
    private static final String REQUESTED = "requested";
    private static final String MISSING = "missing";

    private final String name;
    private final Reading reading;
    private final Backoff backoff = new Backoff();
    /** The server on which the table was last seen, or "" if that is unknown. */
    private String lastSeenOn;

    private StoredOffset state;
    private PassSchedule passes;
    private @Nullable PageReader follower;
    private @Nullable TableTrouble trouble;
    private boolean listed;
    private boolean polling;
    /** A pass waits for the first poll, and can then pass over the rows that it sent. */
    private boolean hasPolled;

    private boolean isTurnOfPass;
    private long retryAt = Long.MIN_VALUE;
    private long pollAt = Long.MIN_VALUE;
    private long passAt = Long.MIN_VALUE;

    TablePoller(String name, StoredOffset stored, Reading reading) {
        this.name = name;
        this.reading = reading;
        PollingSettings settings = reading.settings();
        boolean isRequested = settings.rereadTables().matches(name)
                && !stored.text(StoredOffset.REREAD).equals(settings.rereadDigest);
        state = isRequested ? stored.with(PollOffsets.IDENTITY, REQUESTED) : stored;
        // A request says that this server is the right one, which releases a table that is held.
        lastSeenOn = isRequested ? "" : stored.text(PollOffsets.SERVER);
        passes = new PassSchedule(stored, reading.settings().passIntervalMillis);
    }

    void setListed(boolean listed) {
        this.listed = listed;
    }

    long dueAt() {
        if (!listed) {
            return PollOffsets.isOver(state) ? Long.MAX_VALUE : retryAt;
        }
        return follower == null ? retryAt : Math.max(retryAt, Math.min(pollDueAt(), passDueAt()));
    }

    /** Does one thing that is due. A table that cannot be read for a while holds up no other. */
    void step(long now) throws InterruptedException {
        try {
            attempt(now);
        } catch (RedefinedException e) {
            dropFollower();
            retryAt = PollingRun.steadyMillis() + backoff.nextMillis();
        } catch (UnavailableException e) {
            PollingRun.requireRunning();
            LOG.warn("Will try again to read {}: {}", name, e.getMessage());
            reading.metrics().retried();
            retryAt = PollingRun.steadyMillis() + backoff.nextMillis();
        }
    }

    private void attempt(long now) throws InterruptedException {
        if (!listed) {
            leaveIfGone();
            return;
        }
        try {
            // This costs less time than a read that waits for the lock, and the other tables wait meanwhile.
            if (trouble != null
                    && trouble.kind() == TableTrouble.Kind.LOCKED
                    && reading.upstream().accessTo(name) == TableAccess.LOCKED) {
                leaveOut(trouble);
            } else if (follower == null) {
                open();
            } else {
                read(follower, now);
                backoff.reset();
            }
        } catch (ConnectException e) {
            leaveOut(reading.upstream().troubleIn(name, e).orElseThrow(() -> e));
        }
    }

    private void leaveIfGone() throws InterruptedException {
        PolledServer upstream = reading.upstream();
        TableAccess access = state.flag(PollOffsets.GONE) ? TableAccess.NO_SUCH_TABLE : upstream.accessTo(name);
        if (access == TableAccess.READABLE) {
            throw new UnavailableException("It was not listed, but it can be read.");
        }
        boolean followed =
                state.flag(PollOffsets.GONE) || lastSeenOn.isEmpty() || lastSeenOn.equals(upstream.serverIdentity());
        Optional<TableTrouble> trouble = access.unlessGone(name, false, followed, upstream.grantRemedy(name));
        if (trouble.isPresent()) {
            leaveOut(trouble.get());
        } else {
            leave();
        }
    }

    /** The cursors stay, so the table loses nothing meanwhile. One that was missing may return with any rows. */
    private void leaveOut(TableTrouble cause) throws InterruptedException {
        trouble = cause;
        lastSeenOn = lastSeenOn.isEmpty() ? reading.upstream().serverIdentity() : lastSeenOn;
        reading.metrics().reportTrouble(name, cause);
        reading.metrics().retried();
        retryAt = PollingRun.steadyMillis() + backoff.nextMillis();
        Map<String, Object> now = new LinkedHashMap<>(state.fields());
        if (cause.kind() == TableTrouble.Kind.MISSING) {
            dropFollower();
            now.put(PollOffsets.IDENTITY, MISSING);
        }
        addStanding(now);
        if (!now.equals(state.fields())) {
            state = new StoredOffset(now);
            reading.outlet().put(new PollMessage.State(name, now));
        }
    }

    private void addStanding(Map<String, Object> fields) {
        fields.put(PollOffsets.SERVER, lastSeenOn);
        fields.put(StoredOffset.REREAD, reading.settings().rereadDigest);
        fields.put(PollOffsets.TROUBLE, Objects.toString(trouble, ""));
    }

    private void noteReadable() {
        lastSeenOn = reading.upstream().serverIdentity();
        endTrouble();
    }

    private void endTrouble() {
        trouble = null;
        reading.metrics().reportTrouble(name, null);
    }

    private long pollDueAt() {
        return polling ? pollThrottle().readyAt() : pollAt;
    }

    private long passDueAt() {
        return passes.isRunning() && hasPolled ? Math.max(passAt, passThrottle().readyAt()) : Long.MAX_VALUE;
    }

    private Throttle pollThrottle() {
        return passes.isLoading() && !hasPolled ? reading.loads() : reading.polls();
    }

    private Throttle passThrottle() {
        return passes.isLoading() ? reading.loads() : reading.passes();
    }

    private void open() throws InterruptedException {
        reading.upstream().restore(state);
        PageReader opened = reading.upstream().follow(name);
        lastSeenOn = reading.upstream().serverIdentity();
        String known = state.text(PollOffsets.IDENTITY);
        boolean typedByHand = known.isEmpty() && !state.text(PageReader.CURSOR).isEmpty();
        boolean isLoad = !typedByHand && !known.equals(opened.identity());
        if (isLoad) {
            opened.beginLoad();
            passes.begin(true);
            LOG.info("Loading {}, because {}", name, whyLoaded(known));
        } else {
            opened.resume(state);
        }
        follower = opened;
        polling = false;
        hasPolled = false;
        pollAt = Long.MIN_VALUE;
        deliver(opened, List.of(), isLoad, false, true);
    }

    private static String whyLoaded(String storedIdentity) {
        return switch (storedIdentity) {
            case "" -> "it is new";
            case REQUESTED -> "the reread settings ask for it";
            case MISSING -> "it has come back";
            default -> "it or its settings have changed";
        };
    }

    private void read(PageReader from, long now) throws InterruptedException {
        if (now >= passDueAt() && (isTurnOfPass || now < pollDueAt())) {
            isTurnOfPass = false;
            pass(from, now);
        } else if (polling) {
            isTurnOfPass = true;
            poll(from, now);
        } else {
            from.beginPoll();
            polling = true;
        }
    }

    private void poll(PageReader from, long now) throws InterruptedException {
        Throttle throttle = pollThrottle();
        Step step = from.poll(throttle.batch(reading.settings().pageRows));
        noteReadable();
        throttle.count(step.read(), now);
        reading.metrics().read(name, step.read());
        passes.count(passes.isLoading() && !hasPolled ? step.read() : 0);
        deliver(from, step.changes(), false, false, false);
        if (step.last()) {
            polling = false;
            hasPolled = true;
            pollAt = PollingRun.steadyMillis() + reading.settings().schedule.millisUntilNext(Instant.now());
            reading.metrics().polled(name);
            if (passes.isDue(from.doubt(), System.currentTimeMillis())) {
                from.beginPass();
                passes.begin(false);
                LOG.info("Reading all of {}, to find what polls cannot see", name);
                deliver(from, List.of(), true, false, false);
            }
        }
    }

    private void pass(PageReader from, long now) throws InterruptedException {
        Throttle throttle = passThrottle();
        Step step = from.pass(throttle.batch(reading.settings().pageRows));
        noteReadable();
        throttle.count(step.read(), now);
        reading.metrics().read(name, step.read());
        passes.count(step.read());
        passAt = step.read() == 0 ? now + PASS_PAUSE_MILLIS : now;
        if (step.last()) {
            passes.end(System.currentTimeMillis());
            reading.metrics().passEnded(name);
            LOG.info("Finished reading {}, with {} rows", name, passes.rows());
        }
        deliver(from, step.changes(), false, step.last(), false);
    }

    private void leave() throws InterruptedException {
        Map<String, Object> gone = Map.of(PollOffsets.GONE, true, StoredOffset.REREAD, reading.settings().rereadDigest);
        reading.outlet()
                .put(new PollMessage.Rows(name, reading.upstream().remainsOf(name), List.of(), gone, false, false));
        LOG.info("{} is gone, so its documents are swept", name);
        dropFollower();
        state = new StoredOffset(gone);
        passes = new PassSchedule(state, reading.settings().passIntervalMillis);
        reading.metrics().forget(name);
        endTrouble();
    }

    private void deliver(
            PageReader from, List<KeyedChange> changes, boolean beginsPass, boolean endsPass, boolean always)
            throws InterruptedException {
        Map<String, Object> now = new LinkedHashMap<>(from.cursors());
        now.put(PollOffsets.IDENTITY, from.identity());
        passes.addTo(now);
        if (state.text(PollOffsets.IDENTITY).equals(REQUESTED)) {
            now.put(PollOffsets.REQUESTED, true);
        }
        addStanding(now);
        if (always || !changes.isEmpty() || !now.equals(state.fields())) {
            state = new StoredOffset(now);
            reading.metrics().passRows(name, passes.isRunning() ? passes.rows() : null);
            reading.outlet().put(new PollMessage.Rows(name, from.feed(), changes, now, beginsPass, endsPass));
        }
    }

    private void dropFollower() {
        if (follower != null) {
            follower.close();
            follower = null;
        }
    }

    /** What the subjects of one task have in common. */
    record Reading(
            PolledServer upstream,
            PollingSettings settings,
            Throttle polls,
            Throttle loads,
            Throttle passes,
            PollMessage.Outlet outlet,
            PollingMetrics metrics) {}
}
