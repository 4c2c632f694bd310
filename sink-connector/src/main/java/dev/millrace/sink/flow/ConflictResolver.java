package dev.millrace.sink.flow;

import dev.millrace.core.SeqStamp;
import dev.millrace.sink.api.model.DocumentAddress;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends actions, and decides what their version conflicts mean. A conflict usually shows that the index has a later
 * record already. But another program's {@code _update} or delete raises a version too, and our change must then
 * still be made.
 */
final class ConflictResolver {
    private static final int ATTEMPTS = 4;
    /** Leaves room for more writes of the other program between our look at the document and our write. */
    private static final long HEADROOM = 64;

    private final DocumentStore store;

    ConflictResolver(DocumentStore store) {
        this.store = store;
    }

    /** Like {@link DocumentStore#apply}, but an outcome is stale only if the index holds a later record of ours. */
    List<WriteOutcome> apply(List<BulkAction> actions, BooleanSupplier isOwned) {
        return actions.isEmpty() ? List.of() : apply(actions, isOwned, 1);
    }

    private List<WriteOutcome> apply(List<BulkAction> actions, BooleanSupplier isOwned, int attempt) {
        List<WriteOutcome> outcomes = new ArrayList<>(store.apply(actions, isOwned));
        List<Integer> conflicts = IntStream.range(0, actions.size())
                .filter(i -> outcomes.get(i).verdict() == WriteOutcome.Verdict.STALE && canTell(actions.get(i)))
                .boxed()
                .toList();
        if (conflicts.isEmpty()) {
            return outcomes;
        }
        Map<DocumentAddress, StoredDocument> found =
                store.get(conflicts.stream().map(i -> actions.get(i).address()).collect(Collectors.toSet()));
        Map<Integer, BulkAction> again = new LinkedHashMap<>();
        for (int i : conflicts) {
            BulkAction action = actions.get(i);
            BulkAction next =
                    repeat(action, found.get(action.address()), outcomes.get(i).heldVersion());
            if (next != null) {
                again.put(i, next);
                outcomes.set(
                        i,
                        new WriteOutcome(
                                WriteOutcome.Verdict.RETRY,
                                "Another program keeps changing the document with id "
                                        + action.address().id() + " in "
                                        + action.address().index() + "."));
            }
        }
        if (!again.isEmpty() && attempt < ATTEMPTS) {
            Iterator<WriteOutcome> repeated =
                    apply(List.copyOf(again.values()), isOwned, attempt + 1).iterator();
            again.keySet().forEach(i -> outcomes.set(i, repeated.next()));
        }
        return outcomes;
    }

    /** Other programs' records have no seq to compare. */
    private static boolean canTell(BulkAction action) {
        return action.removes() != null
                || (action.write() != null && action.write().version().isSeq());
    }

    /** The action with a version that the index will take, or null if the conflict settles it. */
    private static @Nullable BulkAction repeat(BulkAction action, @Nullable StoredDocument found, long heldVersion) {
        StoredDocument removes = action.removes();
        if (removes != null) {
            return found != null && found.isStill(removes) ? found.removal() : null;
        }
        RowWrite write = Objects.requireNonNull(action.write());
        boolean isSettled = found == null
                ? write.document() == null || isOurLaterDelete(heldVersion, write.version())
                : !write.version().beats(found);
        if (isSettled) {
            return null;
        }
        long version = Math.max(heldVersion, found == null ? 0 : found.version()) + HEADROOM;
        // The version must not look like a seq, or its tombstone would pass for a later record.
        return new BulkAction(
                action.address(),
                new ExternalVersion(ExternalVersion.Rule.LOWER, isSeq(version) ? version + 1 : version),
                write);
    }

    /**
     * A tombstone holds only a version. Where that is no seq, the write is made, and if it was a replay, the delete is
     * replayed after it. Records of the first release have seqs of any size, so there the version has to be believed.
     */
    private static boolean isOurLaterDelete(long tombstone, ExternalVersion write) {
        boolean isLater = write.isOlderThan(tombstone)
                || (write.rule() == ExternalVersion.Rule.LOWER && write.number() == tombstone);
        return isLater && (isSeq(tombstone) || !isSeq(write.number()));
    }

    private static boolean isSeq(long version) {
        return version % SeqStamp.SEQ_STEP == 0;
    }
}
