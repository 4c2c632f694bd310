package dev.millrace.source.emit;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** The receipts that are out. They complete in order, so one that does has nothing unacknowledged before it. */
final class Unacknowledged {
    private final Deque<SendReceipt> receipts = new ArrayDeque<>();
    private long heapBytes;

    SendReceipt expect(int records, long firstSeq, long bytes, Consumer<SendReceipt> whenComplete) {
        SendReceipt receipt = new SendReceipt(records, firstSeq, bytes, whenComplete);
        receipts.add(receipt);
        heapBytes += bytes;
        return receipt;
    }

    void collect() {
        while (!receipts.isEmpty() && receipts.element().isComplete()) {
            SendReceipt receipt = receipts.remove();
            heapBytes -= receipt.heapBytes();
            receipt.complete();
        }
    }

    /** Connect keeps each record until then, and the producer's own limit counts only compressed bytes. */
    long heapBytes() {
        return heapBytes;
    }
}
