package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.Backoff;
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
final class Reader {
    private static final Logger LOG = LoggerFactory.getLogger(Reader.class);
    private static final int REST_PER_LISTING = 20;

    private final Subject.Reading reading;
    private final Share share;
    private final Roster roster;
    private final Backoff backoff = new Backoff();
    private final Map<String, Subject> subjects = new TreeMap<>();
    private long listAt = Long.MIN_VALUE;

    Reader(Subject.Reading reading, Share share, Roster roster) {
        this.reading = reading;
        this.share = share;
        this.roster = roster;
    }

    void run() throws InterruptedException {
        try (Upstream upstream = reading.upstream()) {
            while (true) {
                Pull.requireRunning();
                if (Pull.steadyMillis() >= listAt) {
                    list(upstream);
                }
                long dueAt = listAt;
                for (Subject subject : subjects.values()) {
                    long now = Pull.steadyMillis();
                    if (now >= subject.dueAt()) {
                        Pull.requireRunning();
                        subject.step(now);
                    }
                    dueAt = Math.min(dueAt, subject.dueAt());
                }
                long now = Pull.steadyMillis();
                if (dueAt > now) {
                    Thread.sleep(dueAt - now);
                }
            }
        }
    }

    private void list(Upstream upstream) throws InterruptedException {
        long start = Pull.steadyMillis();
        try {
            Set<String> listed = upstream.names();
            long took = Pull.steadyMillis() - start;
            List<String> added = roster.with(listed).stream()
                    .filter(name -> share.includes(name) && !subjects.containsKey(name))
                    .toList();
            if (subjects.isEmpty() && !added.isEmpty()) {
                reading.outlet().put(new Delivery.Clock(upstream.clockNanos()));
            }
            for (Map.Entry<String, Offset> stored : roster.offsetsOf(added).entrySet()) {
                reading.outlet().put(new Delivery.Stored(stored.getKey(), stored.getValue()));
                subjects.put(stored.getKey(), new Subject(stored.getKey(), stored.getValue(), reading));
            }
            subjects.forEach((name, subject) -> subject.setListed(listed.contains(name)));
            Optional<Map<String, Object>> offset = roster.offset();
            if (share.task() == 0 && offset.isPresent()) {
                reading.outlet().put(new Delivery.Listed(offset.get()));
            }
            backoff.reset();
            long rest = Math.max(
                    took * REST_PER_LISTING, reading.settings().schedule.millisUntilNext(Instant.now()));
            listAt = Pull.steadyMillis() + rest;
        } catch (UnavailableException e) {
            Pull.requireRunning();
            LOG.warn("Will try again to list what there is to read: {}", e.getMessage());
            reading.metrics().retried();
            listAt = Pull.steadyMillis() + backoff.nextMillis();
        }
    }
}
