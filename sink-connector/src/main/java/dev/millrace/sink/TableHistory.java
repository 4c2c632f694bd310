package dev.millrace.sink;

import dev.millrace.core.SeqStamp;
import dev.millrace.core.SweepCause;
import dev.millrace.sink.flow.IndexSweep;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which runs of which source have written one table through one partition, and how its last sweep ended.
 *
 * <p>Normally each run is higher than the one before. A record of a lower run that was made before the higher run's
 * latest comes from a task that was replaced, and must be dropped: the index soon forgets the version of a delete, and
 * the row would come back. If it was made later, the lower run is alive. That happens with two connectors of one
 * prefix, a task that runs twice, or a clock that was set back. Its records are then written in the order of arrival,
 * and the table counts as contested until one run has sent a whole pass undisturbed.
 */
final class TableHistory {
    private static final long CLOCK_SKEW_MILLIS = 60_000;
    private static final long FAR_AHEAD_MILLIS = 3_600_000;

    enum Arrival {
        IN_ORDER,
        LATE,
        FROM_LOWER_RUN
    }

    enum Hold {
        NONE,
        HELD,
        /** The documents that stayed may belong to another source. */
        HELD_FOR_OTHER_SOURCE
    }

    private static final class Run {
        final long number;
        long lastSeq;
        long lastMillis;

        Run(long number, long lastSeq, long lastMillis) {
            this.number = number;
            this.lastSeq = lastSeq;
            this.lastMillis = lastMillis;
        }
    }

    /** The database of a shard, which its name leaves out and the targets may go by. */
    @Nullable
    String shardDb;

    private final String name;
    /** The highest run as of each offset, since a replay must drop only the records that the first read dropped. */
    private final NavigableMap<Long, Run> highestRuns = new TreeMap<>();
    /** A hash of the name of the connector whose pass was swept last, or 0. */
    private int connector;
    /** A hash of the connector's name in the latest record that had one, or 0 if none has come since that sweep. */
    private int sender;

    private Hold hold = Hold.NONE;
    private boolean contested;

    /** The source's doubt about its server that a sweep has settled. Skipped documents stay below it for good. */
    private long settledDoubt;

    private long latestRun;
    private long latestOffset = -1;
    /** The offset of the last record that is not of {@link #latestRun}. */
    private long otherRunOffset = -1;
    /** From this offset on, the partition holds all of the table's rows that go through it. */
    private long wholeFrom = -1;

    TableHistory(String name) {
        this.name = name;
    }

    TableHistory(String name, CommitMetadata.Table saved, long offset) {
        this(name);
        highestRuns.put(-1L, new Run(saved.run(), saved.lastSeq(), saved.lastMillis()));
        connector = saved.connector();
        shardDb = saved.db();
        hold = saved.hold();
        contested = saved.contested();
        settledDoubt = saved.settledDoubt();
        latestOffset = offset - 1;
    }

    /** {@code millis} is the record's timestamp, and {@code nowMillis} the sink's clock. */
    Arrival arrive(SeqStamp stamp, long offset, long millis, long nowMillis) {
        if (stamp.run() != latestRun) {
            latestRun = stamp.run();
            otherRunOffset = latestOffset;
        }
        latestOffset = offset;
        Run highest = highestAt(offset);
        if (highest == null || stamp.run() > highest.number) {
            highestRuns.put(offset, new Run(stamp.run(), stamp.seq(), millis));
        } else if (stamp.run() == highest.number) {
            highest.lastSeq = Math.max(highest.lastSeq, stamp.seq());
            highest.lastMillis = Math.max(highest.lastMillis, millis);
        } else if (millis <= highest.lastMillis && highest.lastMillis <= nowMillis + CLOCK_SKEW_MILLIS) {
            return Arrival.LATE;
        } else {
            contested = true;
            return Arrival.FROM_LOWER_RUN;
        }
        return Arrival.IN_ORDER;
    }

    /**
     * Notes the connector that a record names. A second connector otherwise looks like a restart of the first, whose
     * records would be dropped as late with no report.
     */
    void noteSender(String name) {
        int known = sender == 0 ? connector : sender;
        sender = name.hashCode();
        contested |= known != 0 && known != sender;
        // The first one's writes may lose to the other's documents until a requested pass gives it a new, higher run.
        if (connector != 0 && connector != sender) {
            hold = Hold.HELD_FOR_OTHER_SOURCE;
        }
    }

    /** Forgets what lies from this offset on, because the partition is read again or its topic was recreated. */
    void rewind(long offset) {
        highestRuns.tailMap(offset, true).clear();
        latestOffset = offset - 1;
        otherRunOffset = Math.min(otherRunOffset, latestOffset);
        wholeFrom = -1;
    }

    void noteWholeFrom(long offset) {
        wholeFrom = Math.max(wholeFrom, offset);
    }

    boolean isWholeFrom(long offset) {
        return wholeFrom >= offset;
    }

    /** Whether documents that this pass has not renewed may be those of another source that has their rows. */
    boolean mayHaveOtherSource(SweepCause cause, long firstOffset) {
        boolean isOtherConnector = connector != 0
                && !cause.connector().isEmpty()
                && connector != cause.connector().hashCode();
        return (contested && otherRunOffset >= firstOffset)
                || (cause.kind() != SweepCause.Kind.REQUESTED_PASS && (isOtherConnector || holdsRowsOfOtherSource()));
    }

    boolean isInDoubt(SweepCause cause) {
        return cause.doubtBelow() > 0 && cause.doubtBelow() != settledDoubt;
    }

    boolean holdsRowsOfOtherSource() {
        return hold == Hold.HELD_FOR_OTHER_SOURCE;
    }

    /**
     * For a marker of a lower run, the documents that higher runs have left in the marker's span. Their seqs are above
     * the marker's bound although they are older. It is empty for any other marker.
     */
    Optional<IndexSweep.Span> leftByHigherRuns(SeqStamp marker, long offset, IndexSweep.Span span, long nowMillis) {
        Run highest = highestAt(offset);
        // Only the highest run is remembered. Earlier runs are covered too if their seqs lie far in the future.
        long from = highest == null ? 0 : Math.min(highest.number, (nowMillis + FAR_AHEAD_MILLIS) * 1_000_000);
        if (highest == null || from <= marker.seq()) {
            return Optional.empty();
        }
        return Optional.of(new IndexSweep.Span(span.firstPartition(), span.lastPartition(), from, highest.lastSeq + 1));
    }

    /** Notes a finished sweep, which has left only what its own source sent from {@code firstOffset} on. */
    void swept(SeqStamp marker, long offset, SweepCause cause, long firstOffset) {
        hold = Hold.NONE;
        connector = cause.connector().hashCode();
        sender = 0;
        settledDoubt = cause.doubtBelow() > 0 ? cause.doubtBelow() : settledDoubt;
        if (contested && otherRunOffset < firstOffset) {
            contested = false;
            highestRuns.tailMap(offset, true).clear();
            highestRuns.put(offset, new Run(marker.run(), marker.seq(), 0));
        }
    }

    void held(Hold why) {
        hold = why;
    }

    boolean isHeld() {
        return hold != Hold.NONE;
    }

    boolean isContested() {
        return contested;
    }

    /** Returns the table's problem with its remedy, or an empty string. */
    String problem() {
        if (contested || holdsRowsOfOtherSource()) {
            return "Two sources, or two runs of one that are out of order, have written " + name + ", so its documents"
                    + " may be wrong. If two connectors have one topic.prefix, delete one or give it another prefix."
                    + " Then name the table in the source's reread.tables.";
        }
        return isHeld()
                ? "A sweep of " + name
                        + " is held, so documents of deleted rows may remain. The sink's log has the cause."
                        + " Mend that, and name the table in the source's reread.tables."
                : "";
    }

    /** Returns the state for a task that starts at this offset, and forgets what only an earlier start would need. */
    Optional<CommitMetadata.Table> saveAt(long offset) {
        Map.Entry<Long, Run> latest = highestRuns.lowerEntry(offset);
        if (latest == null) {
            return Optional.empty();
        }
        highestRuns.headMap(latest.getKey()).clear();
        Run run = latest.getValue();
        return Optional.of(new CommitMetadata.Table(
                run.number, run.lastSeq, run.lastMillis, connector, hold, contested, settledDoubt, shardDb));
    }

    private @Nullable Run highestAt(long offset) {
        Map.Entry<Long, Run> entry = highestRuns.floorEntry(offset);
        return entry == null ? null : entry.getValue();
    }
}
