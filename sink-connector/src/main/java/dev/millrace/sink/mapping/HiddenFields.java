package dev.millrace.sink.mapping;

import dev.millrace.transforms.HidingTransforms;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Schema;

/**
 * The fields that the sink's transforms are to hide, and those of them that one table's rows have. A transform passes over
 * a field that a table lacks, and so would let a renamed one through. The index therefore remembers what each table had.
 */
public record HiddenFields(Set<String> required, Set<String> found) {
    static final HiddenFields NONE = new HiddenFields(Set.of(), Set.of());

    /** {@code row} is the schema after the transforms. */
    public static HiddenFields in(Schema row, Set<String> required) {
        return new HiddenFields(
                required,
                required.stream()
                        .filter(path -> HidingTransforms.hasHidden(row, path))
                        .collect(Collectors.toSet()));
    }

    /** Says what is wrong if the table has lost a field to hide, and has not gained another one in its place. */
    public Optional<String> problem(IndexMeta meta, String table, long seq) {
        IndexMeta.Hidden earlier = meta.hidden.getOrDefault(table, IndexMeta.Hidden.NONE);
        List<String> lost = earlier.fields().stream()
                .filter(path -> required.contains(path) && !found.contains(path))
                .toList();
        long gained =
                found.stream().filter(path -> !earlier.fields().contains(path)).count();
        if (seq < earlier.seq() || lost.size() <= gained) {
            return Optional.empty();
        }
        return Optional.of(
                ("%s no longer has %s, which a transform of the sink is to hide. If it has another name now, add"
                                + " that to the transform. If it is gone, leave the table out of the transform's tables, or set"
                                + " its allow.missing to true.")
                        .formatted(table, String.join(" and ", lost)));
    }

    /** Returns whether that changed the notes. A record from before the noted one changes nothing. */
    public boolean noteIn(IndexMeta meta, String table, long seq) {
        IndexMeta.Hidden earlier = meta.hidden.getOrDefault(table, IndexMeta.Hidden.NONE);
        // Another sink may hide other fields of the same table, so only this one's are taken out.
        Set<String> now = new TreeSet<>(earlier.fields());
        now.removeAll(required);
        now.addAll(found);
        if (seq < earlier.seq() || now.equals(earlier.fields())) {
            return false;
        }
        meta.hidden.put(table, new IndexMeta.Hidden(seq, now));
        return true;
    }
}
