package dev.millrace.cli.search;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.elasticsearch.SearchException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Waits out what passes in a search cluster: a shard that is starting, a full queue, a node's restart. For any number of
 * threads.
 */
public final class SearchRetrier {
    private static final Duration MIN_PAUSE = Duration.ofMillis(50);
    private static final int PAUSES_PER_WAIT = 10;

    private final Duration patience;
    private final Consumer<String> tell;
    /** A cluster that has never answered is most likely the wrong one, so nobody waits for it. */
    private volatile boolean answered;

    private volatile @Nullable Long lastNanos;

    public SearchRetrier(Duration patience, Consumer<String> tell) {
        this.patience = patience;
        this.tell = tell;
    }

    public static SearchRetrier notAwaited() {
        return new SearchRetrier(Duration.ZERO, unused -> {});
    }

    /** Repeats a request while it throws a {@link SearchException} that may pass. Any other becomes a {@link CommandException}. */
    public <T> T outlast(Supplier<T> request) {
        long began = System.nanoTime();
        for (boolean first = true; ; first = false) {
            try {
                T answer = request.get();
                answered = true;
                return answer;
            } catch (SearchException e) {
                String reason = e.explain("Grant the privileges that docs/sink.md and docs/verifying.md list.");
                if (!e.isRetriable() || !answered || patience.isZero()) {
                    throw new CommandException(reason, e);
                } else if (Waiting.since(began).compareTo(patience) > 0) {
                    throw new CommandException(reason + " Try again when the cluster is well, or raise --wait.", e);
                } else if (first) {
                    tell.accept("Waiting for the search cluster. " + reason);
                }
                note();
                Waiting.pause(MIN_PAUSE.plus(Waiting.since(began).dividedBy(PAUSES_PER_WAIT)));
            }
        }
    }

    /** For a failed request that cannot be repeated. */
    public void note() {
        lastNanos = System.nanoTime();
    }

    public boolean anyWithin(Duration time) {
        Long last = lastNanos;
        return last != null && Waiting.since(last).compareTo(time) < 0;
    }
}
