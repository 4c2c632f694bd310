package dev.millrace.source.mysql.table;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.column.BinlogType;
import dev.millrace.source.mysql.column.ValueBytes;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.ByteReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Turns the rows events that follow one table map into row images. It is not thread-safe. */
public final class RowsDecoder {
    private static final int INSERT_V1 = 23;
    private static final int UPDATE_V1 = 24;
    private static final int DELETE_V1 = 25;
    private static final int INSERT = 30;
    private static final int UPDATE = 31;
    private static final int DELETE = 32;
    private static final int PARTIAL_UPDATE = 39;
    private static final int TABLE_NUMBER_AND_FLAGS = 8;

    private final CapturedTable table;
    private final int rowEnd;

    /** For each column of the events, its position in the table. */
    private final int[] allColumns;

    private final int[] addedLater;
    private final int[] jsonColumns;
    private final BinlogRow before;
    private final BinlogRow after;

    /** {@code logged} has those of the table's columns that the events have. */
    RowsDecoder(CapturedTable table, List<Column> logged, List<BinlogType> loggedStorages) {
        this.table = table;
        TableSchema schema = table.schema();
        int listed = schema.columns().size();
        int unlisted = loggedStorages.size() - logged.size();
        rowEnd = schema.rowEnd();
        allColumns = IntStream.concat(
                        logged.stream().mapToInt(Column::position), IntStream.range(listed, listed + unlisted))
                .toArray();
        addedLater = IntStream.range(0, listed)
                .filter(position -> Arrays.binarySearch(allColumns, position) < 0)
                .toArray();
        List<BinlogType> storages = new ArrayList<>(loggedStorages);
        IntStream.of(addedLater).forEach(position -> storages.add(position, BinlogType.ABSENT));
        jsonColumns =
                IntStream.of(allColumns).filter(i -> storages.get(i).isJson()).toArray();
        before = new BinlogRow(schema, storages);
        after = new BinlogRow(schema, storages);
    }

    /**
     * Hands on each changed row. An insert has no image before, and a delete none after.
     *
     * @throws DataException if the event is damaged, perhaps after some rows were handed on
     */
    public void decode(
            RowsEvent event, ValueWriter out, BiConsumer<@Nullable RowImage, @Nullable RowImage> beforeAndAfter) {
        ByteReader in = new ByteReader(event.data(), event.offset(), event.length());
        try {
            decode(event.type(), in, out, beforeAndAfter);
        } catch (IllegalArgumentException | DataException e) {
            throw new DataException("A rows event of " + table.id() + " cannot be read near byte "
                    + (in.position() - event.offset()) + " of its body: " + e.getMessage());
        }
    }

    private void decode(
            int type, ByteReader in, ValueWriter out, BiConsumer<@Nullable RowImage, @Nullable RowImage> changes) {
        boolean hasBefore = type != INSERT && type != INSERT_V1;
        boolean hasAfter = type != DELETE && type != DELETE_V1;
        ValueBytes.require(
                !hasBefore || !hasAfter || type == UPDATE || type == UPDATE_V1 || type == PARTIAL_UPDATE,
                "it is no rows event");
        in.skip(TABLE_NUMBER_AND_FLAGS);
        if (type >= INSERT) {
            in.skip(in.unsigned(Short.BYTES) - Short.BYTES);
        }
        ValueBytes.require(in.packed() == allColumns.length, "it has other columns than its table map");
        int[] beforeColumns = hasBefore ? columns(in) : allColumns;
        int[] afterColumns = hasAfter ? columns(in) : allColumns;
        // A minimal image of an insert that names no column takes no bytes at all.
        boolean emptyRow = !hasBefore && afterColumns.length == 0;
        while (in.remaining() > 0 || emptyRow) {
            int start = in.position();
            if (hasBefore) {
                before.read(in, beforeColumns);
            }
            if (hasAfter) {
                readAfter(in, afterColumns, type == PARTIAL_UPDATE, hasBefore);
            }
            ValueBytes.require(in.position() > start || in.remaining() == 0, "its rows have no columns");
            RowImage old = hasBefore ? image(before, out) : null;
            RowImage now = hasAfter ? image(after, out) : null;
            if (old != null || now != null) {
                changes.accept(old, now);
            }
            emptyRow = false;
        }
    }

    private int[] columns(ByteReader in) {
        BitSet present = in.bits(allColumns.length);
        return present.cardinality() == allColumns.length
                ? allColumns
                : present.stream().map(i -> allColumns[i]).toArray();
    }

    private void readAfter(ByteReader in, int[] columns, boolean mayHoldEdits, boolean isUpdate) {
        BitSet edited = mayHoldEdits && (in.packed() & 1) != 0 ? in.bits(jsonColumns.length) : null;
        after.read(in, columns);
        if (edited != null) {
            edited.stream().forEach(json -> after.forget(jsonColumns[json]));
        }
        if (isUpdate && columns.length < allColumns.length) {
            for (int i = 0; i < table.key().size(); i++) {
                after.inherit(before, table.key().column(i).position());
            }
            if (rowEnd >= 0) {
                after.inherit(before, rowEnd);
            }
        }
    }

    /** Returns null for a history row of a system-versioned table, which a SELECT does not show either. */
    private @Nullable RowImage image(BinlogRow stored, ValueWriter out) {
        if (rowEnd >= 0 && stored.hasEnded(rowEnd)) {
            return null;
        }
        for (int column : addedLater) {
            stored.setNull(column);
        }
        RowRenderer row = table.row();
        byte[] key = table.key().renderStored(stored, out);
        return new RowImage(key == null ? null : new RowKey(key), row == null ? null : row.renderStored(stored, out));
    }
}
