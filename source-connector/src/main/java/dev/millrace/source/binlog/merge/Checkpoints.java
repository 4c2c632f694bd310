package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.offset.Checkpoint;
import dev.millrace.source.binlog.offset.Offsets;
import dev.millrace.source.binlog.offset.SavedTables;
import dev.millrace.source.binlog.protocol.Position;
import dev.millrace.source.emit.Emitter;
import dev.millrace.source.emit.Track;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes checkpoints for the records to carry, and sends a heartbeat to carry one when no record does. */
final class Checkpoints {
    private final Emitter emitter;
    private final Track track;
    private final Backlogs backlogs;
    private final String request;
    private final long heartbeatMillis;
    private final LongSupplier millis;
    private Supplier<String> hiddenColumns = () -> "";
    private @Nullable Checkpoint latest;
    private boolean newSinceBeat;
    private long nextBeatAt = Long.MIN_VALUE;

    Checkpoints(
            Emitter emitter,
            Track track,
            Backlogs backlogs,
            String request,
            long heartbeatMillis,
            LongSupplier millis) {
        this.emitter = emitter;
        this.track = track;
        this.backlogs = backlogs;
        this.request = request;
        this.heartbeatMillis = heartbeatMillis;
        this.millis = millis;
    }

    void storeHiddenColumns(Supplier<String> source) {
        hiddenColumns = source;
    }

    @SuppressWarnings("ReferenceEquality") // Backlogs hands out the same object while nothing differs.
    void take(Position position) {
        SavedTables tables = backlogs.save();
        String hidden = hiddenColumns.get();
        if (latest == null
                || !latest.hiddenColumns().equals(hidden)
                || latest.tables() != tables
                || latest.seq() != emitter.nextSeq()
                || !latest.position().equals(position)) {
            latest = new Checkpoint(position, tables, request, emitter.nextSeq(), System.currentTimeMillis(), hidden);
            emitter.reach(track, Offsets.of(latest));
            newSinceBeat = true;
        }
    }

    /** Also while records flow, since a transform may drop them and their offsets with them. */
    void beatIfDue() {
        if (heartbeatMillis > 0 && newSinceBeat && millis.getAsLong() >= nextBeatAt) {
            emitter.heartbeat(track);
            newSinceBeat = false;
            nextBeatAt = millis.getAsLong() + heartbeatMillis;
        }
    }

    /** Whether the latest checkpoint leaves nothing to do for any table. */
    boolean isSettled() {
        return latest != null && latest.tables().unsettled() == 0;
    }

    /** For a task that will send nothing more. */
    void beatNow() {
        nextBeatAt = Long.MIN_VALUE;
        beatIfDue();
    }
}
