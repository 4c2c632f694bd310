package dev.millrace.cli.verify;

import static dev.millrace.cli.pipeline.Waiting.since;

import dev.millrace.cli.console.TextLayout;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorState;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.OpenPipeline;
import dev.millrace.cli.search.IndexClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a pipeline without writing to it. The sources' offsets say when they have sent everything. The sink has
 * written that once its commits say so, or later records have come through every partition. If Kafka is out of reach, or the
 * sink has a problem, it also counts that nothing arrives any more.
 */
final class PipelineWatch implements SuspectRecheck.Watch {
    static final Duration USUAL_SETTLE = Duration.ofSeconds(3);

    private static final long MIN_STEP_MILLIS = 50;
    private static final long MAX_STEP_MILLIS = 2000;
    private static final Duration BETWEEN_SEARCHES = Duration.ofMillis(500);

    /** Concurrent bulks may finish in any order, so the last ones get this much time. */
    private static final Duration LAST_BULKS = Duration.ofMillis(300);

    private static final int WARY_FACTOR = 4;

    private final Pipeline pipeline;
    private final IndexClient index;
    private final List<SourceCatchUp> sources;
    private final @Nullable SinkCatchUp sink;
    private final Duration patience;
    private final Duration settle;
    private final Duration longestBackoff;
    private final long began = System.nanoTime();
    private long progressAt = began;
    private long quietFrom = progressAt;
    private long searchedAt = progressAt - BETWEEN_SEARCHES.toNanos();
    private long recordsLeft = Long.MAX_VALUE;
    private boolean overtaken;
    private boolean isHalted;
    private @Nullable String doubt;

    /** {@code patience} is how long the connectors may show no progress. */
    PipelineWatch(
            OpenPipeline open,
            List<SourceCatchUp> sources,
            @Nullable SinkCatchUp sink,
            Duration patience,
            Duration settle) {
        pipeline = open.pipeline();
        index = open.index();
        longestBackoff = open.sink().longestBackoff();
        this.sources = sources;
        this.sink = sink;
        this.patience = patience;
        this.settle = settle;
    }

    @Override
    public boolean hasCaughtUp() {
        ConnectClient connect = pipeline.connect().orElse(null);
        if (connect == null) {
            return isQuietFor(blindWait());
        }
        String waitingFor = obstacle(connect);
        if (waitingFor == null) {
            return sink == null ? hasDrained() : hasCommitted(sink.look());
        }
        quietFrom = System.nanoTime();
        doubtIfStalled(waitingFor);
        return false;
    }

    @Override
    public @Nullable String doubt() {
        return doubt;
    }

    @Override
    public void noteProgress() {
        progressAt = System.nanoTime();
        quietFrom = progressAt;
    }

    /** The pauses grow with time, since the worker logs each request for offsets at length. */
    @Override
    public void pause() {
        Waiting.pause(Duration.ofMillis(
                Math.min(MAX_STEP_MILLIS, MIN_STEP_MILLIS + since(began).toMillis() / 20)));
    }

    /** Whether a connector was found paused, stopped or failed. */
    boolean isHalted() {
        return isHalted;
    }

    /** Returns what is still awaited, or null once all connectors run and the sources have sent everything. */
    @Nullable
    String obstacle(ConnectClient connect) {
        List<String> names = new ArrayList<>(List.of(pipeline.sink().name()));
        sources.forEach(source -> names.add(source.name()));
        for (String name : names) {
            ConnectorState state = connect.state(name);
            String idle = state.whyIdle(name).orElse(null);
            if (idle != null) {
                isHalted = state.isSuspended() || state.error().isPresent();
                doubt = isHalted ? idle : doubt;
                return idle;
            }
        }
        String behind = null;
        for (SourceCatchUp source : sources) {
            if (source.follow(connect)) {
                noteProgress();
            }
            if (!source.hasSent()) {
                behind = source.name() + " has not caught up in " + patience.toSeconds() + " s.";
            }
        }
        return behind;
    }

    /** A quiet index proves nothing here, since a pass does not write the documents that are right already. */
    private boolean hasCommitted(SinkCatchUp.State now) {
        if (now.left() == 0) {
            return true;
        } else if (now.left() < recordsLeft) {
            recordsLeft = now.left();
            noteProgress();
        }
        if (hasDrained() && (overtaken || now.problem() != null)) {
            return true;
        }
        doubtIfStalled(pipeline.sink() + " has yet to write " + TextLayout.count(now.left(), "record") + ".");
        return false;
    }

    private void doubtIfStalled(String waitingFor) {
        if (doubt == null && since(progressAt).compareTo(patience) > 0) {
            doubt = waitingFor + " See millrace status, or raise --wait.";
        }
    }

    private boolean hasDrained() {
        if (overtaken) {
            return isQuietFor(LAST_BULKS);
        } else if (since(searchedAt).compareTo(BETWEEN_SEARCHES) < 0) {
            return false;
        }
        overtaken = sources.stream().allMatch(source -> source.isOvertaken(index));
        if (overtaken
                || sources.stream().filter(source -> source.isArriving(index)).count() > 0) {
            noteProgress();
        }
        searchedAt = System.nanoTime();
        boolean wary = sources.stream().anyMatch(SourceCatchUp::distrustsQuiet);
        return !overtaken && isQuietFor(settle.multipliedBy(wary ? WARY_FACTOR : 1));
    }

    /** How long to wait when there is no worker to ask. */
    private Duration blindWait() {
        return sources.stream()
                .map(SourceCatchUp::pollingTime)
                .reduce(settle.multipliedBy(WARY_FACTOR), Duration::plus);
    }

    /** After an outage, a quiet sink may only be waiting for its next try. */
    private boolean isQuietFor(Duration time) {
        return since(quietFrom).compareTo(time) >= 0 && !index.hadOutageWithin(longestBackoff.plus(time));
    }
}
