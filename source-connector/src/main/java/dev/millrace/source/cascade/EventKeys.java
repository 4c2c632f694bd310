package dev.millrace.source.cascade;

import dev.millrace.core.JsonBuffer;
import dev.millrace.source.binlog.Event;
import dev.millrace.source.table.Image;
import dev.millrace.source.table.Key;
import dev.millrace.source.table.RowsDecoder;
import dev.millrace.source.table.RowsEvent;
import dev.millrace.source.table.Table;
import dev.millrace.source.table.TableMap;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** One rows event, read for some of its columns. */
record EventKeys(TableMap map, Event event, JsonBuffer buffer) {

    /** Each row's key under this view of the table; null if the view does not fit the event. */
    @Nullable
    List<Pair> under(@Nullable Table view) {
        RowsDecoder decoder = view == null ? null : view.decoder(map).orElse(null);
        if (decoder == null) {
            return null;
        }
        List<Pair> rows = new ArrayList<>();
        try {
            decoder.decode(
                    new RowsEvent(event.code(), event.data(), event.offset(), event.length()),
                    buffer,
                    (before, after) -> rows.add(new Pair(keyOf(before), keyOf(after))));
            return rows;
        } catch (DataException e) {
            return null; // An uncaptured table's layout is today's, and the event may be older.
        }
    }

    private static @Nullable Key keyOf(@Nullable Image image) {
        return image == null ? null : image.key();
    }

    /** Null where the row has no such image, or the image lacks the columns. */
    record Pair(@Nullable Key before, @Nullable Key after) {}
}
