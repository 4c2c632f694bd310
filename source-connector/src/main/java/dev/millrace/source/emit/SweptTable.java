package dev.millrace.source.emit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.Json;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table or an index, as far as {@link SweepSender} knows it. What its three public getters give belongs in the offset. */
public abstract class SweptTable {
    /** The sweep of the pass that is running. */
    @Nullable
    QueuedSweep running;

    /** In the order in which their markers go out. */
    final List<QueuedSweep> owed = new ArrayList<>();

    /** Documents with a lower seq were written before the source lost its position or changed its server. */
    long doubtBelow;

    int partitions;

    /** Whether probes have shown all its partitions, so that one more is a new one. */
    boolean isProbed;

    private record Saved(
            long doubtBelow, boolean isProbed, QueuedSweep.@Nullable Saved running, List<QueuedSweep.Saved> owed) {}

    protected SweptTable(long sweepBelow, int partitions, String sweepState, ErrorTolerance tolerance) {
        this.partitions = partitions;
        isProbed = partitions > 0 && sweepBelow == 0;
        if (!sweepState.isEmpty()) {
            Saved saved = parse(sweepState);
            doubtBelow = saved.doubtBelow;
            isProbed = saved.isProbed;
            running = saved.running == null ? null : new QueuedSweep(saved.running, tolerance);
            saved.owed.forEach(sweep -> owed.add(new QueuedSweep(sweep, tolerance)));
        }
        if (sweepBelow > sweepBelow()) {
            owed.add(QueuedSweep.resumed(sweepBelow, tolerance));
        }
    }

    /** Whether its feed is known yet. */
    public abstract boolean isAddressable();

    public abstract TopicSchema feed();

    /** The highest bound of the sweeps whose markers Kafka has yet to acknowledge, or 0. */
    public final long sweepBelow() {
        return owed.isEmpty() ? 0 : owed.get(owed.size() - 1).below;
    }

    /** One more than the highest Kafka partition that its records have gone to. */
    public final int partitions() {
        return partitions;
    }

    /** What its markers will say besides their bound, as JSON. Empty if there is nothing to say. */
    public final String sweepState() {
        if (doubtBelow == 0 && running == null && owed.isEmpty()) {
            return "";
        }
        Saved saved = new Saved(
                doubtBelow,
                isProbed,
                running == null ? null : running.save(),
                owed.stream().map(QueuedSweep::save).toList());
        try {
            return Json.MAPPER.writeValueAsString(saved);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Saved parse(String sweepState) {
        try {
            return Json.MAPPER
                    .reader()
                    .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                    .forType(Saved.class)
                    .readValue(sweepState);
        } catch (JsonProcessingException e) {
            throw StoredOffset.unusable("its sweeps are damaged");
        }
    }
}
