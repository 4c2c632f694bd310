package dev.millrace.elasticsearch.source;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.elasticsearch.source.ReadAhead.Pending;
import dev.millrace.elasticsearch.source.Searches.Page;
import dev.millrace.emit.Change;
import dev.millrace.pull.Offset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads each shard of an index in the order of {@code _seq_no}, from where it has got to up to an end. */
final class Walk {
    static final long START = -1;

    private static final int GROWTH = 8;

    /** By shard, the last operation that was read. */
    final long[] reached;

    final long[] ends;
    private final Searches searches;
    /** How many operations there were for each document. A search that asks for no more than that sorts only a page. */
    private long operationsPerDocument = 1;

    Walk(Searches searches) {
        this.searches = searches;
        reached = new long[searches.index().shards()];
        Arrays.fill(reached, START);
        ends = reached.clone();
    }

    boolean isDone() {
        return behind().findAny().isEmpty();
    }

    /** Only while it is not done. */
    Stride next(int maxRows) {
        Range range = nextRange(maxRows);
        return advance(range, between(range, maxRows));
    }

    /** The same, while the page after it is searched too. No newer version of its documents may be sent meanwhile. */
    Stride next(int maxRows, ReadAhead ahead) {
        Range planned = nextRange(maxRows);
        Optional<Pending> begun = ahead.take(this)
                .filter(pending -> pending.range().shard == planned.shard && pending.range().after == planned.after);
        Range range = begun.map(Pending::range).orElse(planned);
        if (operationsPerDocument == 1 && range.upTo < ends[range.shard]) {
            Range following = range(range.shard, range.upTo, maxRows);
            ahead.begin(this, following, () -> between(following, maxRows));
        }
        return advance(range, begun.map(Pending::await).orElseGet(() -> between(range, maxRows)));
    }

    Page between(Range range, int maxRows) {
        Map<String, ?> bounds = Map.of("range", Map.of(Selection.SEQ_NO, Map.of("gt", range.after, "lte", range.upTo)));
        return searches.page(
                range.shard, List.of(bounds), List.of(Selection.SEQ_NO), MissingNode.getInstance(), maxRows);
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
            throw Offset.unusable("a cursor needs " + byShard.length + " values of _seq_no, one for each shard");
        }
        Arrays.setAll(byShard, shard -> Long.parseLong(numbers.get(shard)));
    }

    private Range nextRange(int maxRows) {
        int shard = behind().findFirst().orElseThrow();
        return range(shard, reached[shard], maxRows);
    }

    private Range range(int shard, long after, int maxRows) {
        return new Range(
                shard, after, after + Math.min(ends[shard] - after, searches.size(maxRows) * operationsPerDocument));
    }

    private Stride advance(Range range, Page page) {
        reached[range.shard] = page.full() ? page.lastSort().path(0).asLong() : range.upTo;
        long operations = reached[range.shard] - range.after;
        int found = page.documents().size();
        operationsPerDocument = Math.min(operationsPerDocument * GROWTH, Math.max(1, operations / Math.max(1, found)));
        return new Stride(range.shard, page.documents(), found < operations);
    }

    private IntStream behind() {
        return IntStream.range(0, reached.length).filter(shard -> reached[shard] < ends[shard]);
    }

    record Range(int shard, long after, long upTo) {}

    /** {@code hasGaps} says whether an operation left no document: a delete, an overwritten version or one filtered out. */
    record Stride(int shard, List<Change> documents, boolean hasGaps) {}
}
