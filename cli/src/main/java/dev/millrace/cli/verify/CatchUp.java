package dev.millrace.cli.verify;

import dev.millrace.cli.console.TextLayout;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.OpenPipeline;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.topics.SinkTopics;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows a pipeline until all that was committed to some tables when this was made is in the index. The sources' offsets
 * say when Kafka has it all. The topics' ends of that moment are then what the sink's commits must reach.
 */
public final class CatchUp {
    /** A sink may take a moment to withdraw a problem that the latest records have mended. */
    private static final Duration PROBLEM_GRACE = Duration.ofSeconds(3);

    private final OpenPipeline open;
    private final @Nullable SinkCatchUp sink;
    private final PipelineWatch watch;

    private long blockedSince;

    /**
     * How a wait has ended.
     *
     * @param hasCaughtUp whether the sink has tried to write everything. It may still have a problem with some of it.
     * @param obstacle what is in the way, or null if nothing is
     */
    public record Outcome(boolean hasCaughtUp, @Nullable String obstacle) {}

    private CatchUp(OpenPipeline open, List<PipelineTable> tables, @Nullable SinkCatchUp sink, Duration limit) {
        this.open = open;
        this.sink = sink;
        watch = new PipelineWatch(
                open,
                SourceCatchUp.ofEach(tables, PipelineTable::destinations),
                null,
                limit,
                PipelineWatch.USUAL_SETTLE);
    }

    /** Follows these tables alone. Without {@code topics}, the sink's progress is judged from the index. */
    public static CatchUp ofTables(
            OpenPipeline open, List<PipelineTable> tables, @Nullable SinkTopics topics, Duration limit) {
        return new CatchUp(
                open, tables, topics == null ? null : new SinkCatchUp(topics, SinkCatchUp.topicsOf(tables)), limit);
    }

    /** Also follows the sink's other topics, such as that of a dropped table. */
    public static CatchUp ofAllTopics(
            OpenPipeline open, List<PipelineTable> tables, @Nullable SinkTopics topics, Duration limit) {
        return new CatchUp(open, tables, topics == null ? null : new SinkCatchUp(topics, topic -> true), limit);
    }

    /** Waits up to the limit, or until {@code isNeedless} says that the caller has what it waited for. */
    public Outcome await(Duration limit, BooleanSupplier isNeedless) {
        for (long began = System.nanoTime(); ; watch.pause()) {
            Outcome now = look();
            boolean isBlocked = now.hasCaughtUp && now.obstacle != null;
            blockedSince = !isBlocked ? 0 : blockedSince == 0 ? System.nanoTime() : blockedSince;
            boolean isFinal = isBlocked ? Waiting.since(blockedSince).compareTo(PROBLEM_GRACE) > 0 : now.hasCaughtUp;
            if (isFinal || watch.isHalted() || Waiting.since(began).compareTo(limit) > 0 || isNeedless.getAsBoolean()) {
                return now;
            }
        }
    }

    private Outcome look() {
        ConnectClient connect = open.pipeline().connect().orElse(null);
        String obstacle = connect == null ? null : watch.obstacle(connect);
        String writing = open.pipeline().sink() + " has yet to write ";
        if (obstacle != null) {
            return new Outcome(false, obstacle);
        } else if (sink == null) {
            return watch.hasCaughtUp()
                    ? new Outcome(true, null)
                    : new Outcome(false, writing + "what it has been sent.");
        }
        SinkCatchUp.State now = sink.look();
        return now.left() == 0
                ? new Outcome(true, now.problem())
                : new Outcome(
                        false,
                        writing + TextLayout.count(now.left(), "record") + "."
                                + (now.problem() == null ? "" : " " + now.problem()));
    }
}
