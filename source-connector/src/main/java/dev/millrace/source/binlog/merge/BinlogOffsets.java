package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.binlog.protocol.Gtids;
import dev.millrace.source.binlog.protocol.PendingWork;
import dev.millrace.source.emit.StoredOffset;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts a checkpoint to and from the offset that Connect stores, and that users can edit through its API. */
public final class BinlogOffsets {

    private static final long FIRST_EVENT = 4;

    private BinlogOffsets() {}

    public static Map<String, String> partition(String topicPrefix) {
        return Map.of("server", topicPrefix);
    }

    /** Connect reads few of the offsets that it is handed, so the map is filled on first use. */
    public static Map<String, Object> of(BinlogCheckpoint checkpoint) {
        return new AbstractMap<>() {
            private @Nullable Map<String, Object> fields;

            @Override
            public synchronized Set<Entry<String, Object>> entrySet() {
                if (fields == null) {
                    fields = write(checkpoint);
                }
                return fields.entrySet();
            }
        };
    }

    public static BinlogCheckpoint parse(Map<String, ?> stored) {
        StoredOffset offset = StoredOffset.of(stored);
        try {
            String tables = offset.text("tables");
            return new BinlogCheckpoint(
                    position(offset)
                            .withPending(new PendingWork(offset.flag("owes_cascade_check"), offset.flag("owes_pass"))),
                    tables.isEmpty() ? StoredTableStates.NONE : StoredTableStates.parse(tables),
                    offset.text(StoredOffset.REREAD),
                    offset.number(StoredOffset.SEQ),
                    offset.number(StoredOffset.MILLIS),
                    offset.text(StoredOffset.HIDDEN_COLUMNS));
        } catch (IllegalArgumentException e) {
            throw StoredOffset.unusable(String.valueOf(e.getMessage()));
        }
    }

    private static Map<String, Object> write(BinlogCheckpoint checkpoint) {
        BinlogPosition position = checkpoint.position();
        String gtids = Objects.toString(position.gtids(), "");
        Map<String, Object> offset = new LinkedHashMap<>();
        offset.put(StoredOffset.VERSION, StoredOffset.CURRENT_VERSION);
        offset.put("file", position.point().file());
        offset.put("pos", position.point().offset());
        if (position.gtids() != null) {
            offset.put("gtids", gtids);
        }
        offset.put("server", position.server());
        offset.put("file_created", position.fileCreated());
        offset.put("row_events_done", position.rowEventsDone());
        if (position.pending().cascadeCheck()) {
            offset.put("owes_cascade_check", true);
        }
        if (position.pending().pass()) {
            offset.put("owes_pass", true);
        }
        offset.put("pos_check", check(position.point().toString()));
        offset.put("gtids_check", check(gtids));
        offset.put(StoredOffset.SEQ, checkpoint.seq());
        offset.put(StoredOffset.MILLIS, checkpoint.millis());
        offset.put(StoredOffset.REREAD, checkpoint.request());
        offset.put("tables_pending", checkpoint.tables().unsettled());
        offset.put("tables", checkpoint.tables().text());
        if (!checkpoint.hiddenColumns().isEmpty()) {
            offset.put(StoredOffset.HIDDEN_COLUMNS, checkpoint.hiddenColumns());
        }
        return Collections.unmodifiableMap(offset);
    }

    /** The checksums show whether a user has edited the file position or the GTIDs. The other is then ignored. */
    private static BinlogPosition position(StoredOffset offset) {
        BinlogPoint point = new BinlogPoint(offset.text("file"), offset.number("pos"));
        String gtidText = offset.text("gtids");
        Gtids gtids = offset.fields().get("gtids") == null ? null : Gtids.parse(gtidText);
        boolean pointEdited = !offset.text("pos_check").equals(check(point.toString()));
        boolean gtidsEdited = !offset.text("gtids_check").equals(check(gtidText));
        if (!pointEdited && !gtidsEdited) {
            long created = offset.number("file_created");
            return new BinlogPosition(offset.text("server"), point, created, gtids, offset.number("row_events_done"));
        }
        if (gtidsEdited && !gtidText.isEmpty()) {
            return BinlogPosition.at(BinlogPoint.NONE).withGtids(gtids);
        }
        if (point.file().isEmpty() || point.offset() < FIRST_EVENT) {
            throw new IllegalArgumentException("it needs gtids, or a file and a pos of 4 or more");
        }
        return BinlogPosition.at(point);
    }

    private static String check(String text) {
        return Integer.toString(text.hashCode());
    }
}
