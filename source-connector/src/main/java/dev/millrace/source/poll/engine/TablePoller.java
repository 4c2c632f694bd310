package dev.millrace.source.poll.engine;

import dev.millrace.core.Throttle;
import dev.millrace.source.emit.Backoff;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.PassPacer;
import dev.millrace.source.emit.RedefinedException;
import dev.millrace.source.emit.SendReceipt;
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
import java.util.concurrent.BlockingQueue;
import java.util.function.Consumer;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides, on the reading thread, which page of one table or index is read next, and when. */
final class TablePoller {
    private static final Logger LOG = LoggerFactory.getLogger(TablePoller.class);
    /** The pause after a step of a pass that found nothing to read yet, or no room to send it. */
    private static final long PASS_PAUSE_MILLIS = 20;

    // No reader has one of these identities, so a table whose offset holds one is loaded again.
    private static final String REQUESTED = "requested";
    private static final String MISSING = "missing";
    private static final Throttle UNLIMITED = new Throttle(0);

    private final String name;
    private final Shared shared;
    private final Backoff backoff = new Backoff();
    /** The server on which the table was last seen, or "" if that is unknown. */
    private String lastSeenOn;

    private StoredOffset state;
    private PassSchedule passes;
    private @Nullable PageReader reader;
    private @Nullable TableTrouble trouble;
    private boolean listed;
    private boolean polling;
    /** A pass waits for the first poll, so that it can skip the rows that the poll has sent. */
    private boolean hasPolled;

    private boolean isTurnOfPass;
    private long retryAt = Long.MIN_VALUE;
    private long pollAt = Long.MIN_VALUE;
    private long passAt = Long.MIN_VALUE;

    TablePoller(String name, StoredOffset stored, Shared shared) {
        this.name = name;
        this.shared = shared;
        PollingSettings settings = shared.settings();
        boolean isRequested = settings.rereadTables().matches(name)
                && !stored.text(StoredOffset.REREAD).equals(settings.rereadDigest);
        state = isRequested ? stored.with(PollOffsets.IDENTITY, REQUESTED) : stored;
        // A request says that this server is the right one, which releases a table that is held.
        lastSeenOn = isRequested ? "" : stored.text(PollOffsets.SERVER);
        passes = new PassSchedule(stored, settings.passIntervalMillis);
    }

    void setListed(boolean listed) {
        this.listed = listed;
    }

    long dueAt() {
        if (!listed) {
            return PollOffsets.isOver(state) ? Long.MAX_VALUE : retryAt;
        }
        return reader == null ? retryAt : Math.max(retryAt, Math.min(pollDueAt(), passDueAt()));
    }

    /** Does one thing that is due. A table that cannot be read for a while holds up no other. */
    void step(long now) throws InterruptedException {
        try {
            attempt(now);
        } catch (RedefinedException e) {
            closeReader();
            retryLater();
        } catch (UnavailableException e) {
            PollingRun.requireRunning();
            LOG.warn("Will try again to read {}: {}", name, e.getMessage());
            shared.metrics().retried();
            retryLater();
        }
    }

    private void attempt(long now) throws InterruptedException {
        if (!listed) {
            sweepIfGone();
            return;
        }
        try {
            // A probe is quicker than a read that waits for the lock, and the other tables have to wait for either.
            if (trouble != null
                    && trouble.kind() == TableTrouble.Kind.LOCKED
                    && shared.server().accessTo(name) == TableAccess.LOCKED) {
                leaveOut(trouble);
            } else if (reader == null) {
                open();
            } else {
                read(reader, now);
                backoff.reset();
            }
        } catch (ConnectException e) {
            leaveOut(shared.server().troubleIn(name, e).orElseThrow(() -> e));
        }
    }

    private void sweepIfGone() throws InterruptedException {
        PolledServer server = shared.server();
        TableAccess access = state.flag(PollOffsets.GONE) ? TableAccess.NO_SUCH_TABLE : server.accessTo(name);
        if (access == TableAccess.READABLE) {
            throw new UnavailableException("The table was not listed, but it can be read.");
        }
        boolean isSameServer =
                lastSeenOn.equals(server.serverIdentity()) && !lastSeenOn.equals(PolledServer.UNIDENTIFIED);
        boolean followed = state.flag(PollOffsets.GONE) || lastSeenOn.isEmpty() || isSameServer;
        Optional<TableTrouble> trouble = access.unlessGone(name, false, followed, server.grantRemedy(name));
        if (trouble.isPresent()) {
            leaveOut(trouble.get());
        } else {
            sweepAsGone();
        }
    }

    /**
     * Pauses the table. Its cursors stay, so it loses nothing. A table that was missing may return with any rows, so it
     * is loaded again.
     */
    private void leaveOut(TableTrouble cause) throws InterruptedException {
        trouble = cause;
        lastSeenOn = lastSeenOn.isEmpty() ? shared.server().serverIdentity() : lastSeenOn;
        shared.metrics().reportTrouble(name, cause);
        shared.metrics().retried();
        retryLater();
        Map<String, Object> now = new LinkedHashMap<>(state.fields());
        if (cause.kind() == TableTrouble.Kind.MISSING) {
            closeReader();
            now.put(PollOffsets.IDENTITY, MISSING);
        }
        addStatus(now);
        if (!now.equals(state.fields())) {
            state = new StoredOffset(now);
            shared.inbox().put(new PollMessage.State(name, now));
        }
    }

    private void retryLater() {
        retryAt = PollingRun.steadyMillis() + backoff.nextMillis();
    }

    private void addStatus(Map<String, Object> fields) {
        fields.put(PollOffsets.SERVER, lastSeenOn);
        fields.put(StoredOffset.REREAD, shared.settings().rereadDigest);
        fields.put(PollOffsets.TROUBLE, Objects.toString(trouble, ""));
    }

    private void noteRead(Step step, Throttle throttle, long beganAt) {
        throttle.count(step.read(), beganAt);
        shared.metrics().read(name, step.read());
        lastSeenOn = shared.server().serverIdentity();
        endTrouble();
    }

    private void endTrouble() {
        trouble = null;
        shared.metrics().reportTrouble(name, null);
    }

    private long pollDueAt() {
        return polling ? pollThrottle().readyAt() : pollAt;
    }

    private long passDueAt() {
        return passes.isRunning() && hasPolled ? Math.max(passAt, passThrottle().readyAt()) : Long.MAX_VALUE;
    }

    private Throttle pollThrottle() {
        return passes.isLoading() && !hasPolled ? shared.loads() : UNLIMITED;
    }

    private Throttle passThrottle() {
        return passes.isLoading() ? shared.loads() : shared.passes();
    }

    private void open() throws InterruptedException {
        PageReader opened = shared.server().open(name, state);
        lastSeenOn = shared.server().serverIdentity();
        String known = state.text(PollOffsets.IDENTITY);
        boolean typedByHand = known.isEmpty() && !state.text(PageReader.CURSOR).isEmpty();
        boolean isSame =
                (opened.identity() + PageReader.BEFORE_TRANSFORMS).startsWith(known + PageReader.BEFORE_TRANSFORMS);
        boolean isLoad = !typedByHand && !isSame;
        if (isLoad) {
            opened.beginLoad();
            passes.begin(true);
            LOG.info("Loading {}, because {}", name, whyLoaded(known));
        } else {
            opened.resume(state);
        }
        reader = opened;
        polling = false;
        hasPolled = false;
        pollAt = Long.MIN_VALUE;
        deliver(opened, List.of(), receipt -> {}, isLoad, false, true);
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
        Step step = from.poll(throttle.batch(shared.settings().pageRows));
        noteRead(step, throttle, now);
        passes.count(passes.isLoading() && !hasPolled ? step.read() : 0);
        deliver(from, step.changes(), receipt -> {}, false, false, false);
        if (step.last()) {
            polling = false;
            hasPolled = true;
            pollAt = PollingRun.steadyMillis() + shared.settings().schedule.millisUntilNext(Instant.now());
            shared.metrics().polled(name);
            if (passes.isDue(from.doubt(), System.currentTimeMillis())) {
                from.beginPass();
                passes.begin(false);
                LOG.info("Reading all of {}, to find what polls cannot see", name);
                deliver(from, List.of(), receipt -> {}, true, false, false);
            }
        }
    }

    private void pass(PageReader from, long now) throws InterruptedException {
        Throttle throttle = passThrottle();
        String topic = from.topicSchema().topic();
        int most = throttle.batch(shared.settings().pageRows);
        boolean isPaced = !passes.isLoading();
        int rows = isPaced ? shared.pacer().room(topic, most) : most;
        if (rows == 0) {
            passAt = now + PASS_PAUSE_MILLIS;
            return;
        }
        Step step = from.pass(rows);
        noteRead(step, throttle, now);
        passes.count(step.read());
        passAt = step.read() == 0 ? now + PASS_PAUSE_MILLIS : now;
        if (step.last()) {
            passes.end(System.currentTimeMillis());
            shared.metrics().passEnded(name);
            LOG.info("Finished reading {}, with {} rows", name, passes.rows());
        }
        Consumer<SendReceipt> whenAcknowledged =
                isPaced ? shared.pacer().sent(topic, step.changes().size()) : receipt -> {};
        deliver(from, step.changes(), whenAcknowledged, false, step.last(), false);
    }

    private void sweepAsGone() throws InterruptedException {
        Map<String, Object> gone = Map.of(PollOffsets.GONE, true, StoredOffset.REREAD, shared.settings().rereadDigest);
        shared.inbox()
                .put(new PollMessage.Rows(name, shared.server().topicSchemaOf(name), List.of(), gone, false, false));
        LOG.info("{} is gone, so its documents are swept", name);
        closeReader();
        state = new StoredOffset(gone);
        passes = new PassSchedule(state, shared.settings().passIntervalMillis);
        shared.metrics().forget(name);
        endTrouble();
    }

    private void deliver(
            PageReader from,
            List<KeyedChange> changes,
            Consumer<SendReceipt> whenAcknowledged,
            boolean beginsPass,
            boolean endsPass,
            boolean always)
            throws InterruptedException {
        Map<String, Object> now = new LinkedHashMap<>(from.cursors());
        now.put(PollOffsets.IDENTITY, from.identity());
        passes.addTo(now);
        if (state.text(PollOffsets.IDENTITY).equals(REQUESTED)) {
            now.put(PollOffsets.REQUESTED, true);
        }
        addStatus(now);
        if (always || !changes.isEmpty() || !now.equals(state.fields())) {
            state = new StoredOffset(now);
            shared.metrics().passRows(name, passes.isRunning() ? passes.rows() : null);
            shared.inbox()
                    .put(new PollMessage.Rows(
                            name, from.topicSchema(), changes, now, beginsPass, endsPass, whenAcknowledged));
        }
    }

    private void closeReader() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }

    /** What the pollers of one task share. */
    record Shared(
            PolledServer server,
            PollingSettings settings,

            Throttle loads,
            Throttle passes,
            PassPacer pacer,
            BlockingQueue<PollMessage> inbox,
            PollingMetrics metrics) {}
}
