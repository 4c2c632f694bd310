package dev.millrace.source.binlog.stream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.binlog.protocol.BinlogEvent;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.table.RowImage;
import dev.millrace.source.mysql.table.RowsDecoder;
import dev.millrace.source.mysql.table.RowsEvent;
import dev.millrace.source.mysql.table.TableMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** A row's packed {@link ColumnValues} before and after a change. An insert has no before, and a delete no after. */
record CascadeRowChange(@Nullable RowKey before, @Nullable RowKey after) {
    /** Reads the events that follow one table map. */
    static final class Reader {
        final TableMap map;
        private final ValueWriter out;
        private final TableNode node;
        private final Map<List<String>, Optional<RowsDecoder>> decoders = new HashMap<>();

        Reader(TableNode node, TableMap map, ValueWriter out) {
            this.node = node;
            this.map = map;
            this.out = out;
        }

        /** Returns the changes to the followed columns, or null if the event does not fit today's table. */
        @Nullable
        List<CascadeRowChange> read(BinlogEvent event) {
            try {
                List<Images> rows = decode(node.columns, event);
                List<CascadeRowChange> changes = rows.stream().allMatch(Images::isComplete)
                        ? rows.stream()
                                .map(row -> new CascadeRowChange(keyOf(row.before), keyOf(row.after)))
                                .toList()
                        : columnByColumn(event, rows.size());
                return changes.stream()
                        .filter(row -> !Objects.equals(row.before, row.after))
                        .toList();
            } catch (DataException e) {
                return null;
            }
        }

        /** Decodes each column by itself, for row images that have only some of the columns. */
        private List<CascadeRowChange> columnByColumn(BinlogEvent event, int rows) {
            List<List<Images>> columns = node.columns.stream()
                    .map(column -> decode(List.of(column), event))
                    .toList();
            List<CascadeRowChange> changes = new ArrayList<>();
            for (int row = 0; row < rows; row++) {
                changes.add(
                        new CascadeRowChange(join(columns, row, Images::before), join(columns, row, Images::after)));
            }
            return changes;
        }

        private List<Images> decode(List<String> columns, BinlogEvent event) {
            RowsDecoder decoder = decoders.computeIfAbsent(
                            columns, unused -> node.keyedBy(columns).flatMap(view -> view.decoder(map)))
                    .orElseThrow(() -> new DataException("The event does not fit " + node.id));
            List<Images> rows = new ArrayList<>();
            RowsEvent body = new RowsEvent(event.code(), event.data(), event.offset(), event.length());
            decoder.decode(body, out, (before, after) -> rows.add(new Images(before, after)));
            return rows;
        }

        private static @Nullable RowKey join(
                List<List<Images>> columns, int row, Function<Images, @Nullable RowImage> side) {
            List<JsonNode> values = new ArrayList<>();
            for (List<Images> column : columns) {
                RowImage image = side.apply(column.get(row));
                if (image == null) {
                    return null;
                }
                RowKey value = image.key();
                values.add(
                        value == null
                                ? ColumnValues.UNKNOWN
                                : ColumnValues.of(value).values().get(0));
            }
            return new ColumnValues(values).pack();
        }

        private static @Nullable RowKey keyOf(@Nullable RowImage image) {
            return image == null ? null : image.key();
        }
    }

    private record Images(
            @Nullable RowImage before, @Nullable RowImage after) {
        boolean isComplete() {
            return (before == null || before.key() != null) && (after == null || after.key() != null);
        }
    }
}
