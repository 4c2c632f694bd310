package dev.millrace.elasticsearch.source;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.core.SettingException;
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

/** Reads each shard of an index by ranges of {@code _seq_no}, from its cursor up to an end. */
final class SeqNoScan {
    static final long START = -1;

    private static final Logger LOG = LoggerFactory.getLogger(SeqNoScan.class);
    private static final int GROWTH = 8;
    private static final int WORTH_A_SCROLL = 5_000;
    /** The most pages in one scroll, which a restart has to read again. */
    private static final int SCROLLED_PAGES = 64;

    /** For each shard, the last operation that was read. */
    final long[] reached;

    final long[] ends;
    /** For each shard, the end of a scroll that broke. Up to there, single searches are used. */
    private final long[] pagedUpTo;

    private final ShardSearcher searcher;
    private @Nullable OpenScroll openScroll;
    /**
     * The recent ratio of operations to documents. Ranges are sized by it, so that a search sorts only about a page.
     */
    private long operationsPerDocument = 1;

    SeqNoScan(ShardSearcher searcher) {
        this.searcher = searcher;
        reached = new long[searcher.index().shards()];
        Arrays.fill(reached, START);
        ends = reached.clone();
        pagedUpTo = reached.clone();
    }

    boolean isDone() {
        return behind().findAny().isEmpty();
    }

    /** Reads the next page with a single search. The scan must not be done. */
    ScannedPage next(int maxRows) {
        Range range = nextRange(searcher.size(maxRows));
        Page page = between(range, maxRows);
        long last = page.full() ? page.lastSort().path(0).asLong() : range.upTo;
        return advance(range, last, page.documents().size(), page.documents());
    }

    /**
     * Reads the next page, with a scroll if the range is long. The cursor then moves only at the scroll's end, and no
     * newer version of its documents may be sent meanwhile.
     */
    ScannedPage next(int maxRows, ReadAhead readAhead) {
        if (openScroll == null) {
            Range range = nextRange((long) searcher.size(maxRows) * SCROLLED_PAGES);
            boolean isLong = range.upTo - range.after >= WORTH_A_SCROLL;
            if (!isLong || range.after < pagedUpTo[range.shard] || !readAhead.tryTake()) {
                return next(maxRows);
            }
            openScroll = new OpenScroll(range, searcher.scroll(range.shard, range.conditions(), maxRows, readAhead));
        }
        return next(openScroll);
    }

    Page between(Range range, int maxRows) {
        return searcher.page(
                range.shard, range.conditions(), List.of(DocumentSelection.SEQ_NO), MissingNode.getInstance(), maxRows);
    }

    void endScroll() {
        if (openScroll != null) {
            openScroll.scroll.close();
            openScroll = null;
        }
    }

    static String text(long[] byShard) {
        return Arrays.stream(byShard).mapToObj(Long::toString).collect(joining(","));
    }

    /** Parses {@link #text} into the array, which an empty text leaves as it is. */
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

    private ScannedPage next(OpenScroll from) {
        Range range = from.range;
        try {
            List<KeyedChange> documents = from.scroll.next();
            if (!from.scroll.isDone()) {
                return new ScannedPage(range.shard, documents, false);
            }
            endScroll();
            return advance(range, range.upTo, from.scroll.found(), documents);
        } catch (UnavailableException | SettingException e) {
            // Single searches can shrink and keep their progress. If the cause lasts, they will report it.
            String index = searcher.index().name();
            LOG.info("Reading a part of {} again, page by page: {}", index, e.getMessage());
            endScroll();
            pagedUpTo[range.shard] = range.upTo;
            return new ScannedPage(range.shard, List.of(), false);
        }
    }

    private Range nextRange(long documents) {
        int shard = behind().findFirst().orElseThrow();
        long after = reached[shard];
        return new Range(shard, after, after + Math.min(ends[shard] - after, documents * operationsPerDocument));
    }

    private ScannedPage advance(Range range, long last, long found, List<KeyedChange> documents) {
        reached[range.shard] = last;
        long operations = last - range.after;
        operationsPerDocument = Math.min(operationsPerDocument * GROWTH, Math.max(1, operations / Math.max(1, found)));
        return new ScannedPage(range.shard, documents, found < operations);
    }

    private IntStream behind() {
        return IntStream.range(0, reached.length).filter(shard -> reached[shard] < ends[shard]);
    }

    record Range(int shard, long after, long upTo) {
        List<?> conditions() {
            return List.of(Map.of("range", Map.of(DocumentSelection.SEQ_NO, Map.of("gt", after, "lte", upTo))));
        }
    }

    private record OpenScroll(Range range, PrefetchingScroll scroll) {}

    /** {@code hasGaps} says whether an operation left no document: a delete, an overwritten version or one filtered out. */
    record ScannedPage(int shard, List<KeyedChange> documents, boolean hasGaps) {}
}
