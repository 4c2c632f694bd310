package dev.millrace.sink.rebuild;

import dev.millrace.elasticsearch.SearchException;
import dev.millrace.sink.mapping.IndexDescription;
import dev.millrace.sink.mapping.IndexMeta;
import dev.millrace.sink.mapping.OriginMapping;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The index that serves a name, and the indices {@code NAME-gen-N} beside it. The cluster holds all the state of a
 * rebuild, so any task can take one up.
 *
 * @param isAlone false behind an alias of several indices, where no single one can be replaced
 * @param successor the hidden index that is to take the live one's place
 */
public record IndexGenerations(
        String name,
        IndexDescription live,
        boolean isAlone,
        @Nullable IndexDescription successor,
        List<IndexDescription> others) {
    private static final String INFIX = "-gen-";

    /** Returns null unless the name stands for exactly one index. */
    public static @Nullable IndexGenerations read(IndexAdmin admin, String name) {
        List<IndexDescription> found = admin.describe(name);
        return found.size() == 1 ? around(admin, name, found.get(0), true) : null;
    }

    public static IndexGenerations around(IndexAdmin admin, String name, IndexDescription live, boolean isAlone) {
        if (!isAlone || !OriginMapping.hasRevision(live)) {
            return new IndexGenerations(name, live, isAlone, null, List.of());
        }
        List<IndexDescription> others = new ArrayList<>(admin.describe(name + INFIX + "*"));
        others.removeIf(index -> number(name, index.name()) == 0 || index.name().equals(live.name()));
        if (others.stream().anyMatch(index -> index.aliases().has(name))) {
            throw new SearchException("Index " + name + " has just been replaced.");
        }
        IndexDescription successor = others.stream()
                .filter(index -> {
                    IndexMeta.Rebuild rebuild = index.meta().rebuild;
                    return rebuild != null && rebuild.oldUuid.equals(live.uuid());
                })
                .max(Comparator.comparingInt(index -> number(name, index.name())))
                .orElse(null);
        others.remove(successor);
        return new IndexGenerations(name, live, true, successor, others);
    }

    /** The index that has the latest definition. */
    public IndexDescription latest() {
        return successor == null ? live : successor;
    }

    /** Whether a rebuild has anything left to do, if only to delete the old index. */
    public boolean isUnsettled() {
        IndexMeta meta = live.meta();
        return successor != null
                || meta.rebuild != null
                || !meta.awaited.isEmpty()
                || others.stream().anyMatch(index -> isLeftOver(index) || index.meta().retiredMillis > 0);
    }

    /** Tasks that decide on a successor at the same time choose the same name, so only one can create it. */
    String nextName() {
        int last = Stream.concat(Stream.of(live, latest()), others.stream())
                .mapToInt(index -> number(name, index.name()))
                .max()
                .orElseThrow();
        return name + INFIX + (last + 1);
    }

    /** Whether it is a successor that nothing waits for, or the empty index that a late write to a deleted one has made. */
    static boolean isLeftOver(IndexDescription other) {
        return other.mapping().isEmpty()
                || (other.meta().rebuild != null && other.aliases().isEmpty());
    }

    /** The name that an index serves if it is a generation, and otherwise its own. */
    public static String servedBy(String index) {
        return index.replaceFirst(INFIX + "\\d{1,9}$", "");
    }

    private static int number(String name, String index) {
        return !index.equals(name) && servedBy(index).equals(name)
                ? Integer.parseInt(index.substring(name.length() + INFIX.length()))
                : 0;
    }
}
