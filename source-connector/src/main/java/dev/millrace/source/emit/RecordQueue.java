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
 * The records that Connect has yet to take, in order. Each is made only when it is taken: a chunk's records would
 * together outlive a small heap's collections.
 */
final class RecordQueue {
    private final Deque<Parcel> parcels = new ArrayDeque<>();
    private int size;

    /** {@code maker} adds one record or more for each of the items, by its number. */
    void add(SourcePartition track, int items, ObjIntConsumer<List<TrackedRecord>> maker) {
        if (items > 0) {
            parcels.add(new Parcel(track, items, maker));
            size += items;
        }
    }

    /** The last record carries the offset, if it is the track's. */
    void endWith(SourcePartition track, Map<String, ?> offset) {
        Parcel last = parcels.peekLast();
        if (last != null && last.track == track) {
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
            if (!parcels.element().makeNext(records)) {
                parcels.remove();
            }
        }
        return List.copyOf(records);
    }

    private static final class Parcel {
        private final SourcePartition track;
        private final int items;
        private final ObjIntConsumer<List<TrackedRecord>> maker;
        private int made;
        private @Nullable Map<String, ?> finalOffset;

        Parcel(SourcePartition track, int items, ObjIntConsumer<List<TrackedRecord>> maker) {
            this.track = track;
            this.items = items;
            this.maker = maker;
        }

        /** False once it is used up. */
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
