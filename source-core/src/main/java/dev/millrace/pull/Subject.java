package dev.millrace.pull;

import dev.millrace.emit.Backoff;
import dev.millrace.emit.Change;
import dev.millrace.pull.Follower.Step;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One table or index on the reading thread: it decides which page is read next, and when. */
final class Subject {
    private static final Logger LOG = LoggerFactory.getLogger(Subject.class);
    /** After a pass's step that found nothing to read yet. */
    private static final long PASS_PAUSE_MILLIS = 20;

    private final String name;
    private final Reading reading;
    private final Backoff backoff = new Backoff();
    private Offset state;
    private Passes passes;
    private @Nullable Follower follower;
    private boolean listed;
    private boolean polling;
    /** A pass waits for the first poll, and can then pass over the rows that it sent. */
    private boolean hasPolled;

    private boolean isTurnOfPass;
    private long retryAt = Long.MIN_VALUE;
    private long pollAt = Long.MIN_VALUE;
    private long passAt = Long.MIN_VALUE;

    Subject(String name, Offset stored, Reading reading) {
        this.name = name;
        this.reading = reading;
        state = stored;
        passes = new Passes(stored, reading.settings().passIntervalMillis);
    }

    void setListed(boolean listed) {
        this.listed = listed;
    }

    long dueAt() {
        if (!listed) {
            return state.isOver() ? Long.MAX_VALUE : retryAt;
        }
        return follower == null ? retryAt : Math.max(retryAt, Math.min(pollDueAt(), passDueAt()));
    }

    /** Does one thing that is due. A table that cannot be read for a while holds up no other. */
    void step(long now) throws InterruptedException {
        try {
            if (!listed) {
                leave();
            } else if (follower == null) {
                open();
            } else {
                read(follower, now);
                backoff.reset();
            }
        } catch (RedefinedException e) {
            dropFollower();
            retryAt = Pull.steadyMillis() + backoff.nextMillis();
        } catch (UnavailableException e) {
            Pull.requireRunning();
            LOG.warn("Will try again to read {}: {}", name, e.getMessage());
            reading.metrics().retried();
            retryAt = Pull.steadyMillis() + backoff.nextMillis();
        }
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
        Follower opened = reading.upstream().follow(name);
        String known = state.text(Offset.IDENTITY);
        boolean typedByHand = known.isEmpty() && !state.text(Follower.CURSOR).isEmpty();
        boolean isLoad = !typedByHand && !known.equals(opened.identity());
        if (isLoad) {
            opened.beginLoad();
            passes.begin(true);
            LOG.info("Loading {}, because {}", name, known.isEmpty() ? "it is new" : "it or its settings have changed");
        } else {
            opened.resume(state);
        }
        follower = opened;
        polling = false;
        hasPolled = false;
        pollAt = Long.MIN_VALUE;
        deliver(opened, List.of(), isLoad, false, true);
    }

    private void read(Follower from, long now) throws InterruptedException {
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

    private void poll(Follower from, long now) throws InterruptedException {
        Throttle throttle = pollThrottle();
        Step step = from.poll(throttle.pageRows());
        throttle.count(step.read(), now);
        reading.metrics().read(name, step.read());
        passes.count(passes.isLoading() && !hasPolled ? step.read() : 0);
        deliver(from, step.changes(), false, false, false);
        if (step.last()) {
            polling = false;
            hasPolled = true;
            pollAt = Pull.steadyMillis() + reading.settings().schedule.millisUntilNext(Instant.now());
            reading.metrics().polled(name);
            if (passes.isDue(from.doubt(), System.currentTimeMillis())) {
                from.beginPass();
                passes.begin(false);
                LOG.info("Reading all of {}, to find what polls cannot see", name);
                deliver(from, List.of(), true, false, false);
            }
        }
    }

    private void pass(Follower from, long now) throws InterruptedException {
        Throttle throttle = passThrottle();
        Step step = from.pass(throttle.pageRows());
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

    /** What is gone has no rows, so its pass ends as it begins. */
    private void leave() throws InterruptedException {
        Map<String, Object> gone = Map.of(Offset.GONE, true);
        reading.outlet().put(new Delivery.Rows(name, reading.upstream().remainsOf(name), List.of(), gone, true, true));
        LOG.info("{} is gone, so its documents are swept", name);
        dropFollower();
        state = new Offset(gone);
        passes = new Passes(state, reading.settings().passIntervalMillis);
        reading.metrics().forget(name);
    }

    private void deliver(Follower from, List<Change> changes, boolean beginsPass, boolean endsPass, boolean always)
            throws InterruptedException {
        Map<String, Object> now = new LinkedHashMap<>(from.cursors());
        now.put(Offset.IDENTITY, from.identity());
        passes.addTo(now);
        if (always || !changes.isEmpty() || !now.equals(state.fields())) {
            state = new Offset(now);
            reading.metrics().passRows(name, passes.isRunning() ? passes.rows() : null);
            reading.outlet().put(new Delivery.Rows(name, from.feed(), changes, now, beginsPass, endsPass));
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
            Upstream upstream,
            PullSettings settings,
            Throttle polls,
            Throttle loads,
            Throttle passes,
            Delivery.Outlet outlet,
            PullMetrics metrics) {}
}
