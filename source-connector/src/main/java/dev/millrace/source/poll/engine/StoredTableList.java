package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.StoredOffset;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/**
 * The names of all tables that exist or did, so that one that was dropped while no task ran is swept too. Task 0 stores
 * them in an offset.
 */
final class StoredTableList {
    private static final String SELECTION = "selection";

    private final OffsetStorageReader offsets;
    private final PollPartitions partitions;
    private final String selection;
    private final Set<String> names = new TreeSet<>();
    private boolean unsaved;

    /** Forgets a name that only earlier settings selected, so that its documents stay. */
    StoredTableList(OffsetStorageReader offsets, PollPartitions partitions, PollingSource source) {
        this.offsets = offsets;
        this.partitions = partitions;
        selection = source.selection();
        StoredOffset stored = PollOffsets.checked(offsets.offset(partitions.list()));
        boolean sameSelection = stored.text(SELECTION).equals(selection);
        List<String> ours = PollOffsets.namesIn(stored).stream()
                .filter(name -> sameSelection || source.selects(name))
                .toList();
        offsetsOf(ours).forEach((name, offset) -> {
            if (!PollOffsets.isOver(offset)) {
                names.add(name);
            }
        });
        unsaved = !sameSelection && !stored.text(PollOffsets.NAMES).isEmpty();
    }

    Set<String> with(Set<String> listed) {
        unsaved |= names.addAll(listed);
        return names;
    }

    /** Returns the offset to store, if the list has changed since the last call. */
    Optional<Map<String, Object>> offset() {
        boolean grown = unsaved;
        unsaved = false;
        return grown
                ? Optional.of(Map.of(SELECTION, selection, PollOffsets.NAMES, PollOffsets.writeNames(names)))
                : Optional.empty();
    }

    Map<String, StoredOffset> offsetsOf(Collection<String> wanted) {
        Map<String, StoredOffset> byName = new HashMap<>();
        if (!wanted.isEmpty()) {
            Map<Map<String, String>, Map<String, Object>> stored =
                    offsets.offsets(wanted.stream().map(partitions::of).toList());
            wanted.forEach(name -> byName.put(name, PollOffsets.checked(stored.get(partitions.of(name)))));
        }
        return byName;
    }
}
