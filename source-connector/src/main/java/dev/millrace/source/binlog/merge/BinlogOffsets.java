package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.binlog.protocol.Gtids;
import dev.millrace.source.binlog.protocol.PendingWork;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** A checkpoint as Connect stores it, and as users see and edit it through the offsets API. */
public final class BinlogOffsets {
    public static final String HIDDEN_COLUMNS = "hidden_columns";

    private static final long VERSION = 1;
    private static final long FIRST_EVENT = 4;

    private BinlogOffsets() {}

    public static Map<String, String> partition(String topicPrefix) {
        return Map.of("server", topicPrefix);
    }

    /** Connect reads few of the offsets that it is handed, so the map is filled on first use. */
    public static Map<String, Object> of(BinlogCheckpoint checkpoint) {
        return new AbstractMap<>() {
            private volatile @Nullable Map<String, Object> filled;

            @Override
            public Set<Entry<String, Object>> entrySet() {
                Map<String, Object> fields = filled;
                if (fields == null) {
                    fields = write(checkpoint);
                    filled = fields;
                }
                return fields.entrySet();
            }
        };
    }

    public static BinlogCheckpoint parse(Map<String, ?> offset) {
        try {
            if (number(offset, "version") > VERSION) {
                throw new IllegalArgumentException("a later release wrote it; install that release again");
            }
            String tables = text(offset, "tables");
            return new BinlogCheckpoint(
                    position(offset).withOwed(owed(offset)),
                    tables.isEmpty() ? StoredTableStates.NONE : StoredTableStates.parse(tables),
                    text(offset, "reread"),
                    number(offset, "seq"),
                    number(offset, "ts_ms"),
                    text(offset, HIDDEN_COLUMNS));
        } catch (IllegalArgumentException e) {
            throw new ConnectException("The offset cannot be used: " + e.getMessage() + ".", e);
        }
    }

    private static Map<String, Object> write(BinlogCheckpoint checkpoint) {
        BinlogPosition position = checkpoint.position();
        String gtids = Objects.toString(position.gtids(), "");
        Map<String, Object> offset = new LinkedHashMap<>();
        offset.put("version", VERSION);
        offset.put("file", position.point().file());
        offset.put("pos", position.point().offset());
        if (position.gtids() != null) {
            offset.put("gtids", gtids);
        }
        offset.put("server", position.server());
        offset.put("file_created", position.fileCreated());
        offset.put("row_events_done", position.rowEventsDone());
        if (position.owed().cascadeCheck()) {
            offset.put("owes_cascade_check", true);
        }
        if (position.owed().pass()) {
            offset.put("owes_pass", true);
        }
        offset.put("pos_check", check(position.point().toString()));
        offset.put("gtids_check", check(gtids));
        offset.put("seq", checkpoint.seq());
        offset.put("ts_ms", checkpoint.millis());
        offset.put("reread", checkpoint.request());
        offset.put("tables_pending", checkpoint.tables().unsettled());
        offset.put("tables", checkpoint.tables().text());
        if (!checkpoint.hiddenColumns().isEmpty()) {
            offset.put(HIDDEN_COLUMNS, checkpoint.hiddenColumns());
        }
        return Collections.unmodifiableMap(offset);
    }

    /** The checks tell which half of a position a user has edited. The other half then no longer holds. */
    private static BinlogPosition position(Map<String, ?> offset) {
        BinlogPoint point = new BinlogPoint(text(offset, "file"), number(offset, "pos"));
        String gtidText = text(offset, "gtids");
        Gtids gtids = offset.get("gtids") == null ? null : Gtids.parse(gtidText);
        boolean pointEdited = !text(offset, "pos_check").equals(check(point.toString()));
        boolean gtidsEdited = !text(offset, "gtids_check").equals(check(gtidText));
        if (!pointEdited && !gtidsEdited) {
            return new BinlogPosition(
                    text(offset, "server"),
                    point,
                    number(offset, "file_created"),
                    gtids,
                    number(offset, "row_events_done"));
        }
        if (gtidsEdited && !gtidText.isEmpty()) {
            return BinlogPosition.at(BinlogPoint.NONE).withGtids(gtids);
        }
        if (point.file().isEmpty() || point.offset() < FIRST_EVENT) {
            throw new IllegalArgumentException("it needs gtids, or a file and a pos of 4 or more");
        }
        return BinlogPosition.at(point);
    }

    private static PendingWork owed(Map<String, ?> offset) {
        return new PendingWork(
                Boolean.parseBoolean(text(offset, "owes_cascade_check")),
                Boolean.parseBoolean(text(offset, "owes_pass")));
    }

    private static String check(String text) {
        return Integer.toString(text.hashCode());
    }

    private static String text(Map<String, ?> offset, String name) {
        return Objects.toString(offset.get(name), "").strip();
    }

    private static long number(Map<String, ?> offset, String name) {
        String digits = text(offset, name);
        try {
            return digits.isEmpty() ? 0 : Long.parseLong(digits);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("its " + name + " must be a whole number", e);
        }
    }
}
