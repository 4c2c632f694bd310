package dev.millrace.sink.flow;

import dev.millrace.core.SeqStamp;
import dev.millrace.sink.api.model.DocumentAddress;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends actions, and decides what their version conflicts mean. A conflict usually shows that the index has a later
 * record already. But another program's {@code _update} or delete raises a version too, and our change must then still
 * be made.
 */
final class ConflictResolver {
    private static final int ATTEMPTS = 4;
    /** The headroom allows for more writes by the other program between our read of the document and our write. */
    private static final long HEADROOM = 64;

    private final DocumentStore store;
    private final WriteFence.Permit permit;

    ConflictResolver(DocumentStore store, WriteFence.Permit permit) {
        this.permit = permit;
        this.store = store;
    }

    /** Like {@link DocumentStore#apply}, but an outcome is stale only if the index holds a later record of ours. */
    List<WriteOutcome> apply(List<BulkAction> actions) {
        return actions.isEmpty() ? List.of() : apply(actions, 1);
    }

    private List<WriteOutcome> apply(List<BulkAction> actions, int attempt) {
        List<WriteOutcome> outcomes = new ArrayList<>(store.apply(actions, permit));
        List<Integer> conflicts = IntStream.range(0, actions.size())
                .filter(i -> outcomes.get(i).verdict() == WriteOutcome.Verdict.STALE && isComparable(actions.get(i)))
                .boxed()
                .toList();
        if (conflicts.isEmpty()) {
            return outcomes;
        }
        Map<DocumentAddress, StoredDocument> found =
                store.get(conflicts.stream().map(i -> actions.get(i).address()).collect(Collectors.toSet()));
        Map<Integer, BulkAction> again = new LinkedHashMap<>();
        for (int i : conflicts) {
            DocumentAddress address = actions.get(i).address();
            BulkAction next =
                    repeat(actions.get(i), found.get(address), outcomes.get(i).heldVersion());
            if (next != null) {
                again.put(i, next);
                String reason = "Another program keeps changing the document with id " + address.id() + " in "
                        + address.index();
                outcomes.set(i, new WriteOutcome(WriteOutcome.Verdict.RETRY, reason + "."));
            }
        }
        if (!again.isEmpty() && attempt < ATTEMPTS) {
            Iterator<WriteOutcome> repeated =
                    apply(List.copyOf(again.values()), attempt + 1).iterator();
            again.keySet().forEach(i -> outcomes.set(i, repeated.next()));
        }
        return outcomes;
    }

    /** Other programs' records have no seq to compare with the document's, so their conflicts are final. So are those in a shared document, which the store has read. */
    private static boolean isComparable(BulkAction action) {
        return !action.isPartial()
                && (action.removes() != null
                        || (action.write() != null && action.write().version().isSeq()));
    }

    /** Returns the action with a version that the index will take, or null if the action is no longer needed. */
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
     * A deleted document leaves only a version. If that is no seq, another program deleted it and our write is made.
     * Should the write be a replay, the delete is replayed after it. Records of the first release have seqs of any
     * size, so for them every version counts as a seq.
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
