package dev.millrace.cli.verify;

import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.verify.index.IndexReader;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.source.mysql.connection.TableId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One source's part in catching up: first its own, and then that of its records through the sink. */
public final class SourceCatchUp {
    private final PipelineSource source;
    private final Set<Destination> destinations;
    private final SourceWatch watch;
    private SourceWatch.@Nullable Standing first;
    private SourceWatch.@Nullable Standing latest;
    private double tally = Double.MAX_VALUE;

    public SourceCatchUp(PipelineSource source, List<TableId> tables, Set<Destination> destinations) {
        this.source = source;
        this.destinations = destinations;
        watch = source.polls() ? new PollingWatch(source, tables) : new BinlogWatch(source, tables);
    }

    PipelineSource source() {
        return source;
    }

    boolean hasSent() {
        return latest != null && latest.hasSent();
    }

    /** Reads the offsets, unless it has sent everything already. True if a pass has got on. */
    boolean follow(ConnectClient connect) {
        if (hasSent()) {
            return false;
        }
        SourceWatch.Standing before = latest;
        SourceWatch.Standing now =
                watch.check(connect.offsets(source.definition().name()));
        latest = now;
        first = first == null ? now : first;
        return before != null && !before.reading().equals(now.reading());
    }

    /** Whether a quiet sink may be a stalled one, or one that has yet to find a new topic. */
    boolean distrustsQuiet() {
        return tally == 0 || (first != null && first.seq() != seq());
    }

    /** A polling source's offset can be older than its last poll, so later records prove nothing. */
    boolean isOvertaken(IndexReader index) {
        return !source.polls()
                && destinations.stream()
                        .allMatch(destination -> new SinkProgress(index, destination, seq()).areOvertaken());
    }

    /** Whether some of what it has sent has arrived since the last call. */
    boolean isArriving(IndexReader index) {
        double before = tally;
        tally = destinations.stream()
                .mapToDouble(destination -> new SinkProgress(index, destination, seq()).tally())
                .sum();
        return tally > before;
    }

    private long seq() {
        return latest == null ? 0 : latest.seq();
    }
}
