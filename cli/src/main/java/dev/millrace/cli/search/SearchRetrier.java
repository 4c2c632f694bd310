package dev.millrace.cli.search;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.elasticsearch.SearchException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Retries requests while a search cluster is briefly unwell, as when a shard is starting, a queue is full or a node
 * restarts. It is thread-safe.
 */
public final class SearchRetrier {
    private static final Duration MIN_PAUSE = Duration.ofMillis(50);
    private static final int PAUSES_PER_WAIT = 10;

    private final Duration patience;
    private final Consumer<String> tell;
    /** A cluster that has never answered is most likely the wrong one, so requests to it are not retried. */
    private volatile boolean answered;

    private volatile @Nullable Long lastNanos;

    public SearchRetrier(Duration patience, Consumer<String> tell) {
        this.patience = patience;
        this.tell = tell;
    }

    public static SearchRetrier noRetries() {
        return new SearchRetrier(Duration.ZERO, unused -> {});
    }

    /** Repeats a request while its {@link SearchException} is retriable. Any other ends the command. */
    public <T> T retry(Supplier<T> request) {
        long began = System.nanoTime();
        for (boolean first = true; ; first = false) {
            try {
                T answer = request.get();
                answered = true;
                return answer;
            } catch (SearchException e) {
                String reason = e.explain("Grant the privileges that docs/sink.md and docs/verifying.md list.");
                if (!e.isRetriable() || !answered || patience.isZero()) {
                    throw new CommandException(
                            reason
                                    + (e.isRetriable()
                                            ? " Check that it is up and well, and the sink's connection.url."
                                            : ""),
                            e);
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

    /** Notes that a request has just failed. */
    void note() {
        lastNanos = System.nanoTime();
    }

    boolean failedWithin(Duration time) {
        Long last = lastNanos;
        return last != null && Waiting.since(last).compareTo(time) < 0;
    }
}
