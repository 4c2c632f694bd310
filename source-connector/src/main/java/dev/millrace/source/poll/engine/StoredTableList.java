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

/** The names that there are or were, so that a table dropped while no task ran is swept too. Task 0 stores them. */
final class StoredTableList {
    private static final String NAMES = "names";
    private static final String SELECTION = "selection";

    private final OffsetStorageReader offsets;
    private final PollPartitions partitions;
    private final String selection;
    private final Set<String> names = new TreeSet<>();
    private boolean unsaved;

    /** A name that only other settings chose is no longer ours, and its documents stay. */
    StoredTableList(OffsetStorageReader offsets, PollPartitions partitions, PollingSource plan) {
        this.offsets = offsets;
        this.partitions = partitions;
        selection = plan.selection();
        StoredOffset stored = PollOffsets.checked(offsets.offset(partitions.list()));
        boolean sameSelection = stored.text(SELECTION).equals(selection);
        List<String> ours = namesIn(stored).stream()
                .filter(name -> sameSelection || plan.selects(name))
                .toList();
        offsetsOf(ours).forEach((name, offset) -> {
            if (!PollOffsets.isOver(offset)) {
                names.add(name);
            }
        });
        unsaved = !sameSelection && !stored.text(NAMES).isEmpty();
    }

    static List<String> namesIn(StoredOffset offset) {
        return NameList.read(offset.text(NAMES));
    }

    Set<String> with(Set<String> listed) {
        unsaved |= names.addAll(listed);
        return names;
    }

    /** Empty unless it has changed since the last time. */
    Optional<Map<String, Object>> offset() {
        boolean grown = unsaved;
        unsaved = false;
        return grown ? Optional.of(Map.of(SELECTION, selection, NAMES, NameList.write(names))) : Optional.empty();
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
