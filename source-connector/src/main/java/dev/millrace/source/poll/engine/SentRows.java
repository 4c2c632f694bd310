package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.KeyedChange;
import java.util.BitSet;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Remembers a hash of the row that was last sent for a key. Forgetting a key costs a repeated record, never a lost one.
 * This is a hash table of longs, because a map of objects would take five times the memory.
 */
final class SentRows {
    /** Every window may remember this many rows, whatever the others have taken. */
    private static final int FREE_ROWS = 256;

    private static final int MIN_SLOTS = 16;
    private static final long NONE = 0;

    /** The rows that all windows of a task may still remember. */
    private final AtomicInteger allowance;

    private final CRC32C high = new CRC32C();
    private final CRC32 low = new CRC32();
    private long[] keys = new long[MIN_SLOTS];
    private long[] rows = new long[MIN_SLOTS];
    private BitSet met = new BitSet();
    private int size;
    private boolean overflowed;

    SentRows(AtomicInteger allowance) {
        this.allowance = allowance;
    }

    /**
     * Returns whether the row must be sent, and counts it as sent. A new key is remembered only if {@code keep} is set.
     */
    boolean isUnsent(KeyedChange row, boolean keep) {
        high.reset();
        low.reset();
        long key = hashOn(row.key().json());
        int slot = slotOf(key);
        if (keys[slot] == NONE) {
            if (!keep || !makeRoom()) {
                return true;
            }
            slot = slotOf(key);
            keys[slot] = key;
            size++;
        }
        long before = rows[slot];
        rows[slot] = hashOn(Objects.requireNonNull(row.after()));
        met.set(slot);
        return rows[slot] != before;
    }

    /** Makes every row count as unsent. */
    void markAllUnsent() {
        rows = new long[keys.length];
    }

    void beginRound() {
        met.clear();
        overflowed = false;
    }

    /** Forgets the keys that it has not met since {@link #beginRound}, and says whether there were any. */
    boolean endRound() {
        int kept = met.cardinality();
        if (kept == size) {
            return false;
        }
        allowance.addAndGet(Math.max(0, size - FREE_ROWS) - Math.max(0, kept - FREE_ROWS));
        size = kept;
        rebuild(Math.max(MIN_SLOTS, Integer.highestOneBit(kept) * 4), false);
        return true;
    }

    /** Whether a key of this round could not be kept. */
    boolean hasOverflowed() {
        return overflowed;
    }

    void clear() {
        beginRound();
        endRound();
    }

    private boolean makeRoom() {
        if (size >= FREE_ROWS) {
            if (allowance.get() == 0) {
                overflowed = true;
                return false;
            }
            allowance.decrementAndGet();
        }
        if (size >= keys.length / 2) {
            rebuild(keys.length * 2, true);
        }
        return true;
    }

    private void rebuild(int slots, boolean unmetToo) {
        long[] oldKeys = keys;
        long[] oldRows = rows;
        BitSet oldMet = met;
        keys = new long[slots];
        rows = new long[slots];
        met = new BitSet(slots);
        for (int old = 0; old < oldKeys.length; old++) {
            if (oldKeys[old] != NONE && (unmetToo || oldMet.get(old))) {
                int slot = slotOf(oldKeys[old]);
                keys[slot] = oldKeys[old];
                rows[slot] = oldRows[old];
                met.set(slot, oldMet.get(old));
            }
        }
    }

    private int slotOf(long key) {
        int mask = keys.length - 1;
        int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) & mask;
        while (keys[slot] != NONE && keys[slot] != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    /** Hashes these bytes and all since the reset. Two unrelated checksums give 64 bits, and the CPU computes both. */
    private long hashOn(byte[] bytes) {
        high.update(bytes);
        low.update(bytes);
        long hash = (high.getValue() << Integer.SIZE) | low.getValue();
        return hash == NONE ? 1 : hash;
    }
}
