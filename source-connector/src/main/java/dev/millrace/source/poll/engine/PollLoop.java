package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.Backoff;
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
    /** After listing the tables, the loop waits at least this many times as long before it lists them again. */
    private static final int REST_PER_LISTING = 20;

    private final TablePoller.Shared shared;
    private final TaskShare share;
    private final StoredTableList tableList;
    private final Backoff backoff = new Backoff();
    private final Map<String, TablePoller> pollers = new TreeMap<>();
    private long listAt = Long.MIN_VALUE;

    PollLoop(TablePoller.Shared shared, TaskShare share, StoredTableList tableList) {
        this.shared = shared;
        this.share = share;
        this.tableList = tableList;
    }

    void run() throws InterruptedException {
        try (PolledServer server = shared.server()) {
            while (true) {
                PollingRun.requireRunning();
                if (PollingRun.steadyMillis() >= listAt) {
                    list(server);
                }
                long dueAt = listAt;
                for (TablePoller poller : pollers.values()) {
                    long now = PollingRun.steadyMillis();
                    if (now >= poller.dueAt()) {
                        PollingRun.requireRunning();
                        poller.step(now);
                    }
                    dueAt = Math.min(dueAt, poller.dueAt());
                }
                long now = PollingRun.steadyMillis();
                if (dueAt > now) {
                    Thread.sleep(dueAt - now);
                }
            }
        }
    }

    private void list(PolledServer server) throws InterruptedException {
        long start = PollingRun.steadyMillis();
        try {
            Set<String> listed = server.names();
            long took = PollingRun.steadyMillis() - start;
            List<String> added = tableList.with(listed).stream()
                    .filter(name -> share.includes(name) && !pollers.containsKey(name))
                    .toList();
            if (pollers.isEmpty() && !added.isEmpty()) {
                shared.inbox().put(new PollMessage.Clock(server.clockNanos()));
            }
            for (var stored : tableList.offsetsOf(added).entrySet()) {
                shared.inbox().put(new PollMessage.Stored(stored.getKey(), stored.getValue()));
                pollers.put(stored.getKey(), new TablePoller(stored.getKey(), stored.getValue(), shared));
            }
            pollers.forEach((name, poller) -> poller.setListed(listed.contains(name)));
            Optional<Map<String, Object>> offset = tableList.offset();
            if (share.task() == 0 && offset.isPresent()) {
                shared.inbox().put(new PollMessage.Listed(offset.get()));
            }
            backoff.reset();
            long rest =
                    Math.max(took * REST_PER_LISTING, shared.settings().schedule.millisUntilNext(Instant.now()));
            listAt = PollingRun.steadyMillis() + rest;
        } catch (UnavailableException e) {
            PollingRun.requireRunning();
            LOG.warn("Will try again to list what there is to read: {}", e.getMessage());
            shared.metrics().retried();
            listAt = PollingRun.steadyMillis() + backoff.nextMillis();
        }
    }
}
