package dev.millrace.source.emit;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/** Connect's stored offsets, and what they were before a stall: no other task can have begun earlier than that. */
final class RewindableOffsets implements OffsetStorageReader {
    private final OffsetStorageReader store;
    private final Map<Map<String, ?>, @Nullable Map<String, Object>> known = new HashMap<>();
    private final Map<Map<String, ?>, @Nullable Map<String, Object>> rewound = new HashMap<>();
    private final Set<Map<String, Object>> moved = new HashSet<>();
    private boolean isOutdated;

    RewindableOffsets(OffsetStorageReader store) {
        this.store = store;
    }

    @Override
    public <T> @Nullable Map<String, Object> offset(Map<String, T> partition) {
        return offsets(List.of(partition)).get(partition);
    }

    @Override
    public <T> Map<Map<String, T>, Map<String, Object>> offsets(Collection<Map<String, T>> partitions) {
        Map<Map<String, T>, Map<String, Object>> found = new HashMap<>(store.offsets(partitions));
        synchronized (this) {
            for (Map<String, T> partition : partitions) {
                if (rewound.containsKey(partition)) {
                    found.compute(partition, (unused, stored) -> rewound.get(partition));
                } else if (!known.containsKey(partition)) {
                    known.put(partition, found.get(partition));
                }
            }
        }
        return found;
    }

    @SuppressWarnings({"ReferenceEquality", "unchecked"}) // Runs of records share one map, which is only read.
    synchronized void noteSent(List<SourceRecord> records) {
        Map<String, ?> last = null;
        for (SourceRecord record : records) {
            if (record.sourcePartition() != last) {
                last = record.sourcePartition();
                moved.add((Map<String, Object>) last);
                isOutdated = true;
            }
        }
    }

    /** After a commit. What it reads counts only if {@code isUndisturbed} holds afterwards. */
    void refresh(BooleanSupplier isUndisturbed) {
        List<Map<String, Object>> partitions;
        synchronized (this) {
            if (!isOutdated) {
                return;
            }
            isOutdated = false;
            partitions = List.copyOf(moved);
        }
        Map<Map<String, Object>, Map<String, Object>> stored = store.offsets(partitions);
        synchronized (this) {
            if (isUndisturbed.getAsBoolean()) {
                known.putAll(stored);
                rewound.clear();
            }
        }
    }

    /** Without a stored offset, the next run would begin wherever the source is by then, and could miss changes. */
    synchronized void fallBackOn(Map<Map<String, ?>, Map<String, ?>> firstOffsets) {
        firstOffsets.forEach((partition, first) -> {
            if (known.get(partition) == null) {
                known.put(partition, new HashMap<>(first));
                rewound.put(partition, known.get(partition));
            }
        });
    }

    /** The known offset of each partition that records have moved, which reads give too until the next refresh. */
    synchronized Map<Map<String, ?>, @Nullable Map<String, Object>> rewind() {
        moved.forEach(partition -> rewound.put(partition, known.get(partition)));
        return new HashMap<>(rewound);
    }
}
