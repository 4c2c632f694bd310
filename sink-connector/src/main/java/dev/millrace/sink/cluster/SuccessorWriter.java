package dev.millrace.sink.cluster;

import dev.millrace.elasticsearch.SearchException;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.ExternalVersion;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.mapping.HeldFields;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats in an index's successor what the index has taken. The live index alone decides conflicts and lookups, so the
 * rules for order and sweeps know nothing of a rebuild. What fails to reach the successor is copied before the swap.
 */
record SuccessorWriter(IndexPreparer indices) {
    private static final Logger LOG = LoggerFactory.getLogger(SuccessorWriter.class);

    /** Follows up on actions that the live indices have answered, and corrects their outcomes. */
    void write(
            List<BulkAction> actions,
            List<WriteOutcome> outcomes,
            Function<List<BulkAction>, List<WriteOutcome>> bulks) {
        Map<Integer, IndexState.Successor> successors = new LinkedHashMap<>();
        Map<Integer, BulkAction> refused = new LinkedHashMap<>();
        for (int i = 0; i < actions.size(); i++) {
            BulkAction action = actions.get(i);
            IndexState.Successor successor = indices.successor(action.address().index());
            WriteOutcome answer = outcomes.get(i);
            if (successor != null
                    && successor.isSwapping()
                    && answer.isOfOneIndex()
                    && answer.verdict() == WriteOutcome.Verdict.RETRY) {
                // The write block is our own and brief, so the table is not reported as paused.
                outcomes.set(
                        i, new WriteOutcome(WriteOutcome.Verdict.RETRY, successor.name() + " is being swapped in."));
            }
            // A document without a version of ours gets one from each index, so only a copy can make the two agree.
            if (successor != null && (action.isDelete() || !action.version().isNone())) {
                successors.put(i, successor);
                if (outcomes.get(i).verdict() == WriteOutcome.Verdict.REJECT
                        && !action.isDelete()
                        && action.version().rule() == ExternalVersion.Rule.LOWER) {
                    refused.put(i, action.in(successor.name()));
                }
            }
        }
        // The live index holds a row only if the successor can take it. A rejected row's document must stay as it is.
        // The server parses a document before it compares versions, so a conflict also shows that the row fits.
        Map<Integer, WriteOutcome> offered = send(refused, bulks);
        Map<Integer, BulkAction> held = new LinkedHashMap<>();
        offered.forEach((i, answer) -> {
            if (answer.isSettled()) {
                held.put(i, withHeldFields(actions.get(i), Objects.requireNonNull(successors.get(i))));
            } else if (answer.verdict() != WriteOutcome.Verdict.REJECT) {
                outcomes.set(i, WriteOutcome.ofOneIndex(WriteOutcome.Verdict.RETRY, answer.reason()));
            }
        });
        send(held, bulks).forEach(outcomes::set);
        Map<Integer, BulkAction> mirrored = new LinkedHashMap<>();
        successors.forEach((i, successor) -> {
            if (outcomes.get(i).verdict() == WriteOutcome.Verdict.DONE && !WriteOutcome.DONE.equals(offered.get(i))) {
                mirrored.put(i, actions.get(i).mirroredTo(successor.name()));
            }
        });
        try {
            send(mirrored, bulks);
        } catch (SearchException | RequestFailedException e) {
            LOG.debug("Some writes did not reach the next index", e);
        }
    }

    private BulkAction withHeldFields(BulkAction action, IndexState.Successor successor) {
        byte[] whole =
                new BulkBody(List.of(action), byte[]::new, indices::fieldNames, indices::revision).onlyDocument();
        byte[] source = HeldFields.hold(
                whole,
                successor.changedFields(),
                indices.revision(action.address().index()));
        return new BulkAction(action.address(), action.version(), action.write(), null, source);
    }

    private static Map<Integer, WriteOutcome> send(
            Map<Integer, BulkAction> actions, Function<List<BulkAction>, List<WriteOutcome>> bulks) {
        Map<Integer, WriteOutcome> outcomes = new LinkedHashMap<>();
        if (!actions.isEmpty()) {
            Iterator<WriteOutcome> sent =
                    bulks.apply(List.copyOf(actions.values())).iterator();
            actions.keySet().forEach(i -> outcomes.put(i, sent.next()));
        }
        return outcomes;
    }
}
