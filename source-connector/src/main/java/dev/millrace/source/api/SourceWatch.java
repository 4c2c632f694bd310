package dev.millrace.source.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.binlog.merge.BinlogCheckpoint;
import dev.millrace.source.binlog.merge.StoredTableState;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells from a source's offsets when it has sent all that was committed to some tables before the watch began. */
public final class SourceWatch {
    private static final long DEFAULT_POLL_MILLIS = 5000;

    private final List<TableRows> tables;
    /** Where the binlog ended when the watch began, or null if the source does not follow it. */
    private final @Nullable BinlogPosition binlogEnd;

    private final Duration pollingTime;
    private final long began = System.nanoTime();
    private final AwaitedKeys keys = new AwaitedKeys();

    /**
     * How far the source has got at one check.
     *
     * @param seq is above that of every record that the source has sent
     * @param passes differs from one check to the next while a pass advances
     */
    public record State(boolean hasSent, long seq, Object passes) {}

    /** {@code settings} gives the text of each of the source's settings, or "". */
    public SourceWatch(SourceReader source, List<TableRows> tables, UnaryOperator<String> settings, boolean polls) {
        this.tables = tables;
        binlogEnd = polls || !SourceProgress.followsChanges(settings) ? null : source.binlogEnd();
        String interval = polls ? settings.apply("poll.interval.ms") : "0";
        pollingTime = Duration.ofMillis(2 * (interval.isEmpty() ? DEFAULT_POLL_MILLIS : Long.parseLong(interval)));
    }

    /** A poll that finds nothing leaves no trace in the offsets, so a source that polls is given the time for two. */
    public Duration pollingTime() {
        return pollingTime;
    }

    public State check(SourceProgress progress) {
        return progress.checkpoint()
                .map(stored -> checkBinlog(progress, stored))
                .orElseGet(() -> checkPolls(progress));
    }

    private State checkBinlog(SourceProgress progress, BinlogCheckpoint stored) {
        List<StoredTableState> states = tables.stream().map(progress::stateOf).toList();
        Object passes = progress.tableStates().values().stream()
                .map(state -> String.valueOf(state.pass()))
                .collect(Collectors.toSet());
        BinlogPosition position = stored.position();
        boolean behind = binlogEnd != null
                && (!position.server().equals(binlogEnd.server())
                        || binlogEnd.point().isAfter(position.point()));
        // A table that was dropped is in no list of tables, and its documents have yet to go.
        boolean owesSweep = progress.tableStates().values().stream()
                .anyMatch(state -> state.fingerprint() == 0 && state.trouble() == null && state.sweepBelow() != 0);
        if (behind
                || owesSweep
                || position.pending().pass()
                || progress.hasUnseenRequest()
                || states.stream().anyMatch(SourceWatch::needsPassOrSweep)) {
            return new State(false, stored.seq(), passes);
        }
        Set<Object> queued = new HashSet<>();
        tables.forEach(table -> progress.stateOf(table).keys().forEach(key -> queued.add(List.of(table.id(), key))));
        return new State(keys.areRead(queued, stored.seq()), stored.seq(), List.of(passes, keys.remaining()));
    }

    private State checkPolls(SourceProgress progress) {
        List<JsonNode> offsets = tables.stream().map(progress::polledOffset).toList();
        List<JsonNode> loads = offsets.stream()
                .filter(offset -> offset.path("pass").asText().equals("load"))
                .map(offset -> offset.path("pass_rows"))
                .toList();
        boolean hasPolled = System.nanoTime() - began > pollingTime.toNanos();
        long seq = offsets.stream()
                .mapToLong(offset -> offset.path("seq").asLong())
                .max()
                .orElse(0);
        return new State(hasPolled && loads.isEmpty() && offsets.stream().allMatch(JsonNode::isObject), seq, loads);
    }

    private static boolean needsPassOrSweep(StoredTableState state) {
        return state.fingerprint() == 0 || SourceProgress.hasPass(state) || state.sweepBelow() != 0;
    }
}
