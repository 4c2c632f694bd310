package dev.millrace.sink.flow;

import dev.millrace.sink.api.model.Destination;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * A sweep of one destination: it deletes the documents that lie in any of the spans.
 *
 * @param wasHeld completes when the sweep has ended, and says whether it was held
 */
public record IndexSweep(
        RecordRef recordRef, Destination destination, List<Span> spans, Terms terms, CompletableFuture<Boolean> wasHeld)
        implements IndexWork {
    private static final Terms TRUNCATED =
            new Terms("it was truncated", "", List.of(), Set.of(), List.of(), 1, Long.MAX_VALUE, Long.MAX_VALUE);

    /** The documents with a seq from {@code from} and under {@code below} that came through these partitions. */
    public record Span(int firstPartition, int lastPartition, long from, long below) {
        public static final Span EVERYTHING = new Span(0, Integer.MAX_VALUE, Long.MAX_VALUE);

        public Span(int firstPartition, int lastPartition, long below) {
            this(firstPartition, lastPartition, Long.MIN_VALUE, below);
        }

        boolean containsSeq(long seq) {
            return seq >= from && seq < below;
        }
    }

    /**
     * The safeguards that keep a sweep from deleting the documents of rows that exist.
     *
     * @param reason why the source asks for the sweep, for the log
     * @param hold why it must delete nothing at all, with the remedy; empty if it may go ahead
     * @param doubted documents that may be from another server. If they are most of the table's, the sweep is held
     * @param sparedRows the hashes of rows that exist, but whose writes were rejected
     * @param skipped the documents that this pass or a later one has found unchanged
     * @param partitions how many partitions the pass has gone through
     * @param maxRows the most rows that the pass can have had, or {@code Long.MAX_VALUE} if that is unknown
     * @param answeredNanos when the index had answered the pass, so that any later refresh shows all of it
     */
    public record Terms(
            String reason,
            String hold,
            List<Span> doubted,
            Set<Integer> sparedRows,
            List<SkippedDocuments> skipped,
            int partitions,
            long maxRows,
            long answeredNanos) {
        public boolean wasSkipped(long seq) {
            return skipped.stream().anyMatch(pass -> pass.contains(seq));
        }
    }

    public IndexSweep(RecordRef recordRef, Destination destination, List<Span> spans) {
        this(recordRef, destination, spans, TRUNCATED, new CompletableFuture<>());
    }

    public IndexSweep withTerms(List<Span> otherSpans, Terms otherTerms) {
        return new IndexSweep(recordRef, destination, otherSpans, otherTerms, wasHeld);
    }

    /** Whether this sweep would delete the document that an earlier write of its partition leaves. */
    boolean covers(RowWrite write) {
        SinkDocument document = write.document();
        return document != null
                && write.destination().table().equals(destination.table())
                && spans.stream().anyMatch(span -> span.containsSeq(document.seq()));
    }

    @Override
    public long bytes() {
        return 400;
    }
}
