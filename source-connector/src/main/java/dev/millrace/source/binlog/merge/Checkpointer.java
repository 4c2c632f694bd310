package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.emit.RecordEmitter;
import dev.millrace.source.emit.SourcePartition;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes checkpoints for the records to carry. */
final class Checkpointer {
    private final RecordEmitter emitter;
    private final SourcePartition track;
    private final TableStates backlogs;
    private final String request;

    private Supplier<String> hiddenColumns = () -> "";
    private @Nullable BinlogCheckpoint latest;

    Checkpointer(RecordEmitter emitter, SourcePartition track, TableStates backlogs, String request) {
        this.emitter = emitter;
        this.track = track;
        this.backlogs = backlogs;
        this.request = request;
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
        }
    }

    /** Whether the latest checkpoint leaves nothing to do for any table. */
    boolean isSettled() {
        return latest != null && latest.tables().unsettled() == 0;
    }
}
