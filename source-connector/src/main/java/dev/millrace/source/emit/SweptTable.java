package dev.millrace.source.emit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state that {@link SweepSender} keeps for a table or an index. The offset must store {@link #sweepBelow}, {@link
 * #partitions()} and {@link #sweepState}.
 */
public abstract class SweptTable {
    /** Markers wait until the table's topic schema is known. */
    protected @Nullable TopicSchema topicSchema;
    /** The sweep of the pass that is running. */
    @Nullable
    QueuedSweep running;

    /** The sweeps to send, in order. */
    final List<QueuedSweep> queued = new ArrayList<>();

    /** Documents with a lower seq were written before the source lost its position or changed its server. */
    long doubtBelow;

    int partitions;

    /** Whether probes have shown all partitions of the topic, so that any further one is new. */
    boolean isProbed;

    /** Whether the next pass must write every document, and may skip none. */
    boolean owesWrites;

    private record Saved(
            long doubtBelow,
            boolean isProbed,
            boolean owesWrites,
            QueuedSweep.@Nullable Saved running,
            List<QueuedSweep.Saved> owed) {}

    protected SweptTable(long sweepBelow, int partitions, String sweepState, ErrorTolerance tolerance) {
        this.partitions = partitions;
        isProbed = partitions > 0 && sweepBelow == 0;
        if (!sweepState.isEmpty()) {
            Saved saved = parse(sweepState);
            doubtBelow = saved.doubtBelow;
            isProbed = saved.isProbed;
            owesWrites = saved.owesWrites;
            running = saved.running == null ? null : new QueuedSweep(saved.running, tolerance);
            saved.owed.forEach(sweep -> queued.add(new QueuedSweep(sweep, tolerance)));
        }
        if (sweepBelow > sweepBelow()) {
            queued.add(QueuedSweep.resumed(sweepBelow, tolerance));
        }
    }

    /** The highest bound of the sweeps whose markers Kafka has yet to acknowledge, or 0. */
    public final long sweepBelow() {
        return queued.isEmpty() ? 0 : queued.get(queued.size() - 1).below;
    }

    /** One more than the highest Kafka partition that its records have gone to. */
    public final int partitions() {
        return partitions;
    }

    /** The seq at which the running pass began, if the sink may skip its unchanged rows. Otherwise it is 0. */
    public final long skippingPass() {
        return running != null && running.skips() ? running.below : 0;
    }

    /** The queued and running sweeps as JSON, or "" if there is nothing to store. */
    public final String sweepState() {
        if (doubtBelow == 0 && !owesWrites && running == null && queued.isEmpty()) {
            return "";
        }
        Saved saved = new Saved(
                doubtBelow,
                isProbed,
                owesWrites,
                running == null ? null : running.save(),
                queued.stream().map(QueuedSweep::save).toList());
        return Json.MAPPER.valueToTree(saved).toString();
    }

    private static Saved parse(String sweepState) {
        ObjectReader reader = Json.MAPPER.readerFor(Saved.class);
        try {
            return reader.with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                    .readValue(sweepState);
        } catch (JsonProcessingException e) {
            throw StoredOffset.unusable("its sweeps are damaged");
        }
    }
}
