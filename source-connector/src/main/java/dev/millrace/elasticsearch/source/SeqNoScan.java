package dev.millrace.elasticsearch.source;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.elasticsearch.source.ShardSearcher.Page;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.UnavailableException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads each shard of an index by ranges of {@code _seq_no}, from where it has got to up to an end. */
final class SeqNoScan {
    static final long START = -1;

    private static final Logger LOG = LoggerFactory.getLogger(SeqNoScan.class);
    private static final int GROWTH = 8;
    private static final int WORTH_A_SCROLL = 5_000;
    /** A restart reads at most this many again. */
    private static final int SCROLLED_PAGES = 64;

    /** By shard, the last operation that was read. */
    final long[] reached;

    final long[] ends;
    /** By shard, the end of a scroll that broke. */
    private final long[] pagedUpTo;

    private final ShardSearcher searches;
    private @Nullable Stretch stretch;
    /** How many operations there were for each document. A search that asks for no more than that sorts only a page. */
    private long operationsPerDocument = 1;

    SeqNoScan(ShardSearcher searches) {
        this.searches = searches;
        reached = new long[searches.index().shards()];
        Arrays.fill(reached, START);
        ends = reached.clone();
        pagedUpTo = reached.clone();
    }

    boolean isDone() {
        return behind().findAny().isEmpty();
    }

    /** Only while it is not done. */
    Stride next(int maxRows) {
        Range range = nextRange(searches.size(maxRows));
        Page page = between(range, maxRows);
        long last = page.full() ? page.lastSort().path(0).asLong() : range.upTo;
        return advance(range, last, page.documents().size(), page.documents());
    }

    /**
     * The same, but a long way is scrolled, and the cursor moves at the scroll's end. No newer version of its documents
     * may be sent meanwhile.
     */
    Stride next(int maxRows, ReadAhead ahead) {
        if (stretch == null) {
            Range range = nextRange((long) searches.size(maxRows) * SCROLLED_PAGES);
            boolean isLong = range.upTo - range.after >= WORTH_A_SCROLL;
            if (!isLong || range.after < pagedUpTo[range.shard] || !ahead.tryTake()) {
                return next(maxRows);
            }
            stretch = new Stretch(range, searches.scroll(range.shard, range.conditions(), maxRows, ahead));
        }
        return next(stretch);
    }

    Page between(Range range, int maxRows) {
        return searches.page(
                range.shard, range.conditions(), List.of(DocumentSelection.SEQ_NO), MissingNode.getInstance(), maxRows);
    }

    void endScroll() {
        if (stretch != null) {
            stretch.scroll.close();
            stretch = null;
        }
    }

    static String text(long[] byShard) {
        return Arrays.stream(byShard).mapToObj(Long::toString).collect(joining(","));
    }

    /** Empty text leaves them as they are. */
    static void read(String text, long[] byShard) {
        if (text.isEmpty()) {
            return;
        }
        List<String> numbers = Stream.of(text.split(",", -1)).map(String::strip).toList();
        if (numbers.size() != byShard.length || !numbers.stream().allMatch(number -> number.matches("-1|\\d{1,18}"))) {
            throw StoredOffset.unusable("a cursor needs " + byShard.length + " values of _seq_no, one for each shard");
        }
        Arrays.setAll(byShard, shard -> Long.parseLong(numbers.get(shard)));
    }

    private Stride next(Stretch from) {
        Range range = from.range;
        try {
            List<KeyedChange> documents = from.scroll.next();
            if (!from.scroll.isDone()) {
                return new Stride(range.shard, documents, false);
            }
            endScroll();
            return advance(range, range.upTo, from.scroll.found(), documents);
        } catch (UnavailableException | SearchRefusedException e) {
            // Pages can shrink, and they keep their progress. If the cause lasts, they meet it too.
            LOG.info(
                    "Reading a part of {} again, page by page: {}",
                    searches.index().name(),
                    e.getMessage());
            endScroll();
            pagedUpTo[range.shard] = range.upTo;
            return new Stride(range.shard, List.of(), false);
        }
    }

    private Range nextRange(long documents) {
        int shard = behind().findFirst().orElseThrow();
        long after = reached[shard];
        return new Range(shard, after, after + Math.min(ends[shard] - after, documents * operationsPerDocument));
    }

    private Stride advance(Range range, long last, long found, List<KeyedChange> documents) {
        reached[range.shard] = last;
        long operations = last - range.after;
        operationsPerDocument = Math.min(operationsPerDocument * GROWTH, Math.max(1, operations / Math.max(1, found)));
        return new Stride(range.shard, documents, found < operations);
    }

    private IntStream behind() {
        return IntStream.range(0, reached.length).filter(shard -> reached[shard] < ends[shard]);
    }

    record Range(int shard, long after, long upTo) {
        List<?> conditions() {
            return List.of(Map.of("range", Map.of(DocumentSelection.SEQ_NO, Map.of("gt", after, "lte", upTo))));
        }
    }

    private record Stretch(Range range, PrefetchingScroll scroll) {}

    /** {@code hasGaps} says whether an operation left no document: a delete, an overwritten version or one filtered out. */
    record Stride(int shard, List<KeyedChange> documents, boolean hasGaps) {}
}
