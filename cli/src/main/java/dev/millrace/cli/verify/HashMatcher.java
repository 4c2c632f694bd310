package dev.millrace.cli.verify;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Matches two unordered lists of any length by 64-bit hashes. Entries are spread over spools by their hash, so that
 * only the hashes of one pair of spools are in memory at a time.
 */
final class HashMatcher<T> implements AutoCloseable {
    private static final int PART_BITS = 6;
    private static final int HASHES_IN_MEMORY = 2_000_000;

    private final List<Spool<T>> left;
    private final List<Spool<T>> right;
    private final int hashesInMemory;

    /** Decides from how often each side has a hash whether its entries are unmatched. */
    interface Rule {
        boolean isUnmatched(int onLeft, int onRight);
    }

    HashMatcher(Spool.Codec<T> codec) {
        this(codec, HASHES_IN_MEMORY);
    }

    HashMatcher(Spool.Codec<T> codec, int hashesInMemory) {
        left = parts(codec);
        right = parts(codec);
        this.hashesInMemory = hashesInMemory;
    }

    void addLeft(long hash, T value) {
        left.get(partOf(hash)).add(hash, value);
    }

    void addRight(long hash, T value) {
        right.get(partOf(hash)).add(hash, value);
    }

    /** Passes on each side's entries that the rule finds unmatched. */
    void match(Rule rule, Consumer<T> unmatchedLeft, Consumer<T> unmatchedRight) {
        for (int part = 0; part < left.size(); part++) {
            Spool<T> one = left.get(part);
            Spool<T> other = right.get(part);
            long slices = 1 + (one.size() + other.size()) / hashesInMemory;
            for (long slice = 0; slice < slices; slice++) {
                long wanted = slice;
                LongPredicate inSlice = hash -> slices == 1 || Math.floorMod(hash, slices) == wanted;
                long[] open = open(rule, sorted(one, inSlice), sorted(other, inSlice));
                if (open.length > 0) {
                    one.stream(hash -> Arrays.binarySearch(open, hash) >= 0).forEach(unmatchedLeft);
                    other.stream(hash -> Arrays.binarySearch(open, hash) >= 0).forEach(unmatchedRight);
                }
            }
        }
    }

    @Override
    public void close() {
        left.forEach(Spool::close);
        right.forEach(Spool::close);
    }

    private static long[] open(Rule rule, long[] one, long[] other) {
        LongStream.Builder open = LongStream.builder();
        int i = 0;
        int j = 0;
        while (i < one.length || j < other.length) {
            long hash = j == other.length || (i < one.length && one[i] < other[j]) ? one[i] : other[j];
            int onLeft = run(one, i, hash);
            int onRight = run(other, j, hash);
            if (rule.isUnmatched(onLeft, onRight)) {
                open.add(hash);
            }
            i += onLeft;
            j += onRight;
        }
        return open.build().toArray();
    }

    private static int run(long[] hashes, int from, long hash) {
        int end = from;
        while (end < hashes.length && hashes[end] == hash) {
            end++;
        }
        return end - from;
    }

    private static long[] sorted(Spool<?> spool, LongPredicate wanted) {
        long[] hashes = spool.tags().filter(wanted).toArray();
        Arrays.sort(hashes);
        return hashes;
    }

    private static int partOf(long hash) {
        return (int) (hash >>> (Long.SIZE - PART_BITS));
    }

    private static <T> List<Spool<T>> parts(Spool.Codec<T> codec) {
        return Stream.generate(() -> new Spool<>(codec)).limit(1 << PART_BITS).toList();
    }
}
