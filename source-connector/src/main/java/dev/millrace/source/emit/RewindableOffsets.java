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

/**
 * Reads Connect's stored offsets, and remembers them for the {@link StallFence}. A successor cannot have begun earlier
 * than the offsets that were stored before the stall.
 */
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

    /** Reads the stored offsets again after a commit. After a stall they may be a successor's, and are ignored. */
    void refresh(BooleanSupplier hasStalled) {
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
            if (!hasStalled.getAsBoolean()) {
                known.putAll(stored);
                rewound.clear();
            }
        }
    }

    /** Returns the offsets from before the stall. Reads give these too, until the next {@link #refresh}. */
    synchronized List<SourcePartition> rewind(Map<Map<String, ?>, Map<String, ?>> firstOffsets) {
        // Without a stored offset, the next run would begin wherever the source is by then, and could miss changes.
        firstOffsets.forEach((partition, first) -> {
            if (known.get(partition) == null) {
                known.put(partition, new HashMap<>(first));
                rewound.put(partition, known.get(partition));
            }
        });
        moved.forEach(partition -> rewound.put(partition, known.get(partition)));
        return rewound.entrySet().stream()
                .map(entry -> new SourcePartition(entry.getKey(), entry.getValue()))
                .toList();
    }
}
