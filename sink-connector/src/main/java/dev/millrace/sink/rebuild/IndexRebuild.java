package dev.millrace.sink.rebuild;

import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.mapping.IndexDescription;
import dev.millrace.sink.mapping.IndexMeta;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the rebuild of one name as far as it can go. Any task or command may do so at any time. It is not thread-safe. */
public final class IndexRebuild {
    private static final Logger LOG = LoggerFactory.getLogger(IndexRebuild.class);
    /** An old index stays this long, for the searches and scrolls that have begun on it. */
    private static final long RETIREMENT_MILLIS = Duration.ofMinutes(5).toMillis();

    private static final int TABLES_NAMED = 3;

    private final IndexAdmin admin;
    private final Function<List<BulkAction>, List<WriteOutcome>> bulks;
    private final String name;
    private @Nullable IndexSwap swap;

    /** {@code bulks} sends actions as they are. */
    public IndexRebuild(IndexAdmin admin, Function<List<BulkAction>, List<WriteOutcome>> bulks, String name) {
        this.admin = admin;
        this.bulks = bulks;
        this.name = name;
    }

    /**
     * Returns what the index still waits for, with the remedy, or an empty string if it is what its definition says.
     *
     * @param swapsRequested whether to swap in a successor that {@code millrace reindex} has asked for
     */
    public String advance(boolean swapsRequested) {
        IndexGenerations index = IndexGenerations.read(admin, name);
        if (index == null) {
            return "";
        } else if (tidy(index)) {
            return advance(swapsRequested);
        }
        IndexMeta meta = index.latest().meta();
        String swapping =
                "Index " + name + " is being replaced by " + index.latest().name() + ".";
        if (meta.rebuild != null && swapOf(index).waitsForOther(index)) {
            return swapping;
        } else if (meta.rebuild != null && meta.rebuild.request != null && !swapsRequested) {
            return swapping + " Only millrace reindex ends that: run it again to swap, or with --abort.";
        }
        Set<String> tables = remaining(index).keySet();
        if (!tables.isEmpty()) {
            return "Index " + name + " has a new definition, and waits for a pass of "
                    + tables.stream().limit(TABLES_NAMED).collect(Collectors.joining(", "))
                    + (tables.size() > TABLES_NAMED ? " and more" : "")
                    + ". If none is running, name the table in the source's reread.tables. If no source has the table"
                    + " any more, delete its documents.";
        } else if (meta.rebuild != null) {
            return swapOf(index).attempt() ? advance(swapsRequested) : swapping;
        } else if (!meta.awaited.isEmpty()) {
            meta.awaited.clear();
            admin.note(index.live(), meta);
        }
        return "";
    }

    /** The tables whose pass is awaited, each with the number of its documents that are left. */
    public Map<String, Long> remaining(IndexGenerations index) {
        return AwaitedPass.remaining(admin, index.live().name(), index.latest().meta());
    }

    /** Copies what the successor lacks, without swapping. */
    public void catchUp(IndexGenerations index) {
        swapOf(index).catchUp();
    }

    private IndexSwap swapOf(IndexGenerations index) {
        if (swap == null || !swap.isOf(index)) {
            swap = new IndexSwap(admin, bulks, index);
        }
        return swap;
    }

    /** Does what is left to do after a swap, and returns whether the live index has changed. */
    private boolean tidy(IndexGenerations index) {
        for (IndexDescription other : index.others()) {
            long retired = other.meta().retiredMillis;
            if (IndexGenerations.isLeftOver(other)
                    || (retired > 0
                            && other.aliases().isEmpty()
                            && System.currentTimeMillis() - retired > RETIREMENT_MILLIS)) {
                admin.delete(other.name());
                LOG.info("Deleted {}, which {} no longer needs", other.name(), name);
            }
        }
        if (index.successor() != null) {
            admin.removeAliases(index.latest().name(), index.latest().aliases());
        }
        IndexMeta meta = index.live().meta();
        IndexMeta.Rebuild done = meta.rebuild;
        if (done == null) {
            return false;
        }
        // An old index that the user made, or asked to have replaced, is theirs to delete.
        for (IndexDescription other : index.others()) {
            if (other.uuid().equals(done.oldUuid) && done.request == null) {
                IndexMeta old = other.meta();
                old.retiredMillis = System.currentTimeMillis();
                admin.note(other, old);
            }
        }
        admin.open(index.live().name(), done.wasHidden);
        meta.rebuild = null;
        meta.awaited.clear();
        admin.note(index.live(), meta);
        return true;
    }
}
