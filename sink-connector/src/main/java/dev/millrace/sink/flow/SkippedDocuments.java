package dev.millrace.sink.flow;

import dev.millrace.core.SeqStamp;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.roaringbitmap.RoaringBitmap;

/**
 * The documents that one pass has found unchanged, and that its sweep must spare although their seqs are old. A document
 * is known by that seq. Seqs are counted without gaps, so a bitmap holds a million of them in 130 KB or less. It is
 * thread-safe.
 */
public final class SkippedDocuments {
    /** What all passes of a task may hold together. Past that, unchanged documents are written again. */
    private static final long MAX_BYTES = 32 << 20;

    private static final int CONTAINER_BYTES = 80;
    private static final int ADDS_BETWEEN_MEASUREMENTS = 1 << 16;

    private final AtomicLong taskBytes;

    /** A bitmap takes 32 bits, so there is one for each value of the higher bits. */
    private final Map<Long, RoaringBitmap> bitmaps = new HashMap<>();

    private long bytes;
    private long adds;
    private boolean isReleased;

    /** {@code taskBytes} counts the memory of all passes. */
    public SkippedDocuments(AtomicLong taskBytes) {
        this.taskBytes = taskBytes;
    }

    /** Whether a document with this seq can be added. If not, it must be written. */
    synchronized boolean hasRoomFor(long seq) {
        return !isReleased && seq % SeqStamp.SEQ_STEP == 0 && taskBytes.get() < MAX_BYTES;
    }

    synchronized void add(long seq) {
        if (isReleased) {
            return;
        }
        long number = seq / SeqStamp.SEQ_STEP;
        RoaringBitmap bitmap = bitmaps.computeIfAbsent(number >>> Integer.SIZE, unused -> new RoaringBitmap());
        int containers = bitmap.getContainerCount();
        bitmap.add((int) number);
        long grown = Short.BYTES + (long) CONTAINER_BYTES * (bitmap.getContainerCount() - containers);
        setBytes(++adds % ADDS_BETWEEN_MEASUREMENTS == 0 ? compress() : bytes + grown);
    }

    synchronized boolean contains(long seq) {
        long number = seq / SeqStamp.SEQ_STEP;
        RoaringBitmap bitmap = bitmaps.get(number >>> Integer.SIZE);
        return seq % SeqStamp.SEQ_STEP == 0 && bitmap != null && bitmap.contains((int) number);
    }

    /** Gives its share of the memory back. A sweep that still holds it can go on reading it. */
    public synchronized void release() {
        isReleased = true;
        setBytes(0);
    }

    private long compress() {
        bitmaps.values().forEach(RoaringBitmap::runOptimize);
        return bitmaps.values().stream()
                .mapToLong(bitmap -> bitmap.getLongSizeInBytes() + (long) CONTAINER_BYTES * bitmap.getContainerCount())
                .sum();
    }

    private void setBytes(long now) {
        taskBytes.addAndGet(now - bytes);
        bytes = now;
    }
}
