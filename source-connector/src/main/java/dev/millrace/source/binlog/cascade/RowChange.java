package dev.millrace.source.binlog.cascade;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.binlog.protocol.Event;
import dev.millrace.source.emit.Key;
import dev.millrace.source.mysql.column.Output;
import dev.millrace.source.mysql.table.Image;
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

/** A row's packed {@link Cells} on each side of a change. An insert has none before, and a delete none after. */
record RowChange(@Nullable Key before, @Nullable Key after) {

    /** Reads the events that follow one table map. */
    static final class Reader {
        final TableMap map;
        private final Output out;
        private final Node node;
        private final Map<List<String>, Optional<RowsDecoder>> decoders = new HashMap<>();

        Reader(Node node, TableMap map, Output out) {
            this.node = node;
            this.map = map;
            this.out = out;
        }

        /** The changes to the followed columns, or null if the event does not fit the table as it is today. */
        @Nullable
        List<RowChange> read(Event event) {
            try {
                List<Images> rows = decode(node.columns, event);
                List<RowChange> changes = rows.stream().allMatch(Images::isComplete)
                        ? rows.stream()
                                .map(row -> new RowChange(keyOf(row.before), keyOf(row.after)))
                                .toList()
                        : columnByColumn(event, rows.size());
                return changes.stream()
                        .filter(row -> !Objects.equals(row.before, row.after))
                        .toList();
            } catch (DataException e) {
                return null;
            }
        }

        /** For images that have only some of the columns. */
        private List<RowChange> columnByColumn(Event event, int rows) {
            List<List<Images>> columns = node.columns.stream()
                    .map(column -> decode(List.of(column), event))
                    .toList();
            List<RowChange> changes = new ArrayList<>();
            for (int row = 0; row < rows; row++) {
                changes.add(new RowChange(join(columns, row, Images::before), join(columns, row, Images::after)));
            }
            return changes;
        }

        private List<Images> decode(List<String> columns, Event event) {
            RowsDecoder decoder = decoders.computeIfAbsent(
                            columns, unused -> node.keyedBy(columns).flatMap(view -> view.decoder(map)))
                    .orElseThrow(() -> new DataException("The event does not fit " + node.id));
            List<Images> rows = new ArrayList<>();
            RowsEvent body = new RowsEvent(event.code(), event.data(), event.offset(), event.length());
            decoder.decode(body, out, (before, after) -> rows.add(new Images(before, after)));
            return rows;
        }

        private static @Nullable Key join(List<List<Images>> columns, int row, Function<Images, @Nullable Image> side) {
            List<JsonNode> values = new ArrayList<>();
            for (List<Images> column : columns) {
                Image image = side.apply(column.get(row));
                if (image == null) {
                    return null;
                }
                Key value = image.key();
                values.add(
                        value == null ? Cells.UNKNOWN : Cells.of(value).values().get(0));
            }
            return new Cells(values).pack();
        }

        private static @Nullable Key keyOf(@Nullable Image image) {
            return image == null ? null : image.key();
        }
    }

    private record Images(@Nullable Image before, @Nullable Image after) {
        boolean isComplete() {
            return (before == null || before.key() != null) && (after == null || after.key() != null);
        }
    }
}
