package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.Backoff;
import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.UnavailableException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reading thread. It reads one page at a time and hands them on in that order, so a later record of a key never
 * holds an older row. Tables take turns.
 */
final class PollLoop {
    private static final Logger LOG = LoggerFactory.getLogger(PollLoop.class);
    private static final int REST_PER_LISTING = 20;

    private final TablePoller.Reading reading;
    private final TaskShare share;
    private final StoredTableList roster;
    private final Backoff backoff = new Backoff();
    private final Map<String, TablePoller> subjects = new TreeMap<>();
    private long listAt = Long.MIN_VALUE;

    PollLoop(TablePoller.Reading reading, TaskShare share, StoredTableList roster) {
        this.reading = reading;
        this.share = share;
        this.roster = roster;
    }

    void run() throws InterruptedException {
        try (PolledServer upstream = reading.upstream()) {
            while (true) {
                PollingRun.requireRunning();
                if (PollingRun.steadyMillis() >= listAt) {
                    list(upstream);
                }
                long dueAt = listAt;
                for (TablePoller subject : subjects.values()) {
                    long now = PollingRun.steadyMillis();
                    if (now >= subject.dueAt()) {
                        PollingRun.requireRunning();
                        subject.step(now);
                    }
                    dueAt = Math.min(dueAt, subject.dueAt());
                }
                long now = PollingRun.steadyMillis();
                if (dueAt > now) {
                    Thread.sleep(dueAt - now);
                }
            }
        }
    }

    private void list(PolledServer upstream) throws InterruptedException {
        long start = PollingRun.steadyMillis();
        try {
            Set<String> listed = upstream.names();
            long took = PollingRun.steadyMillis() - start;
            List<String> added = roster.with(listed).stream()
                    .filter(name -> share.includes(name) && !subjects.containsKey(name))
                    .toList();
            if (subjects.isEmpty() && !added.isEmpty()) {
                reading.outlet().put(new PollMessage.Clock(upstream.clockNanos()));
            }
            for (Map.Entry<String, StoredOffset> stored :
                    roster.offsetsOf(added).entrySet()) {
                reading.outlet().put(new PollMessage.Stored(stored.getKey(), stored.getValue()));
                subjects.put(stored.getKey(), new TablePoller(stored.getKey(), stored.getValue(), reading));
            }
            subjects.forEach((name, subject) -> subject.setListed(listed.contains(name)));
            Optional<Map<String, Object>> offset = roster.offset();
            if (share.task() == 0 && offset.isPresent()) {
                reading.outlet().put(new PollMessage.Listed(offset.get()));
            }
            backoff.reset();
            long rest = Math.max(
                    took * REST_PER_LISTING, reading.settings().schedule.millisUntilNext(Instant.now()));
            listAt = PollingRun.steadyMillis() + rest;
        } catch (UnavailableException e) {
            PollingRun.requireRunning();
            LOG.warn("Will try again to list what there is to read: {}", e.getMessage());
            reading.metrics().retried();
            listAt = PollingRun.steadyMillis() + backoff.nextMillis();
        }
    }
}
