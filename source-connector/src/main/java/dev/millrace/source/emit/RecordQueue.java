package dev.millrace.source.emit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The records that Connect has yet to take, in order. Each is made only when it is taken, because queued records
 * survive garbage collections, which is costly on a small heap.
 */
final class RecordQueue {
    private final Deque<Batch> batches = new ArrayDeque<>();
    private int size;

    /** Queues some items. {@code maker} is given the number of an item, and adds its one or two records. */
    void add(SourcePartition source, int items, ObjIntConsumer<List<TrackedRecord>> maker) {
        if (items > 0) {
            batches.add(new Batch(source, items, maker));
            size += items;
        }
    }

    /** Makes the last queued record carry the offset, if it belongs to this source partition. */
    void endWith(SourcePartition source, Map<String, ?> offset) {
        Batch last = batches.peekLast();
        if (last != null && last.source == source) {
            last.finalOffset = offset;
        }
    }

    int size() {
        return size;
    }

    List<SourceRecord> take(int mostItems) {
        int rest = Math.max(0, size - mostItems);
        List<TrackedRecord> records = new ArrayList<>(size - rest);
        for (; size > rest; size--) {
            if (!batches.element().makeNext(records)) {
                batches.remove();
            }
        }
        return List.copyOf(records);
    }

    private static final class Batch {
        private final SourcePartition source;
        private final int items;
        private final ObjIntConsumer<List<TrackedRecord>> maker;
        private int made;
        private @Nullable Map<String, ?> finalOffset;

        Batch(SourcePartition source, int items, ObjIntConsumer<List<TrackedRecord>> maker) {
            this.source = source;
            this.items = items;
            this.maker = maker;
        }

        /** Returns false after the last item. */
        boolean makeNext(List<TrackedRecord> records) {
            maker.accept(records, made++);
            if (made == items && finalOffset != null) {
                int last = records.size() - 1;
                records.set(last, records.get(last).carrying(finalOffset));
            }
            return made < items;
        }
    }
}
