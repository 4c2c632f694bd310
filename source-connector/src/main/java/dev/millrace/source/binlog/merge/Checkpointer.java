package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.emit.RecordEmitter;
import dev.millrace.source.emit.SourcePartition;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes checkpoints for the records to carry, and sends a heartbeat to carry one when no record does. */
final class Checkpointer {
    private final RecordEmitter emitter;
    private final SourcePartition track;
    private final TableStates backlogs;
    private final String request;
    private final long heartbeatMillis;
    private final LongSupplier millis;
    private Supplier<String> hiddenColumns = () -> "";
    private @Nullable BinlogCheckpoint latest;
    private boolean newSinceBeat;
    private long nextBeatAt = Long.MIN_VALUE;

    Checkpointer(
            RecordEmitter emitter,
            SourcePartition track,
            TableStates backlogs,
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
    void take(BinlogPosition position) {
        StoredTableStates tables = backlogs.save();
        String hidden = hiddenColumns.get();
        if (latest == null
                || !latest.hiddenColumns().equals(hidden)
                || latest.tables() != tables
                || latest.seq() != emitter.nextSeq()
                || !latest.position().equals(position)) {
            latest = new BinlogCheckpoint(
                    position, tables, request, emitter.nextSeq(), System.currentTimeMillis(), hidden);
            emitter.reach(track, BinlogOffsets.of(latest));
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
