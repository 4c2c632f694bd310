package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.Failure;
import dev.millrace.elasticsearch.Reply;
import dev.millrace.sink.flow.Outcome.Verdict;
import dev.millrace.sink.flow.Setback;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Waits out what passes in a search cluster: a shard that is starting, a full queue, a node's restart. For any number of
 * threads.
 */
public final class Outages {
    private static final Duration MIN_PAUSE = Duration.ofMillis(50);
    private static final int PAUSES_PER_WAIT = 10;

    private final Duration patience;
    private final Consumer<String> tell;
    /** A cluster that has never answered is most likely the wrong one, so nobody waits for it. */
    private volatile boolean answered;

    private volatile @Nullable Long lastNanos;

    public Outages(Duration patience, Consumer<String> tell) {
        this.patience = patience;
        this.tell = tell;
    }

    public static Outages notAwaited() {
        return new Outages(Duration.ZERO, unused -> {});
    }

    public static Setback passing(String reason) {
        return new Setback(Verdict.RETRY, reason);
    }

    public static Setback partialAnswer() {
        return passing("Some shards did not answer.");
    }

    public static RuntimeException refusal(Reply reply, String reason) {
        return Reply.mayPass(reply.status(), reply.error()) ? passing(reason) : new Failure(reason);
    }

    /** Repeats a request while it throws a {@link Setback} that may pass. Any other becomes a {@link Failure}. */
    public <T> T outlast(Supplier<T> request) {
        long began = System.nanoTime();
        for (boolean first = true; ; first = false) {
            try {
                T answer = request.get();
                answered = true;
                return answer;
            } catch (Setback setback) {
                String reason = setback.outcome().reason();
                if (setback.outcome().verdict() != Verdict.RETRY || !answered || patience.isZero()) {
                    throw new Failure(reason, setback);
                } else if (Waiting.since(began).compareTo(patience) > 0) {
                    throw new Failure(reason + " Try again when the cluster is well, or raise --wait.", setback);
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
