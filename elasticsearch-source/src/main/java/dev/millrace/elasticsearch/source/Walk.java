package dev.millrace.elasticsearch.source;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.elasticsearch.source.Searches.Page;
import dev.millrace.emit.Change;
import dev.millrace.pull.Offset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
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
        int shard = behind().findFirst().orElseThrow();
        long from = reached[shard];
        long upTo = from + Math.min(ends[shard] - from, searches.size(maxRows) * operationsPerDocument);
        Page page = between(shard, from, upTo, maxRows);
        reached[shard] = page.full() ? page.lastSort().path(0).asLong() : upTo;
        long operations = reached[shard] - from;
        int found = page.documents().size();
        operationsPerDocument = Math.min(operationsPerDocument * GROWTH, Math.max(1, operations / Math.max(1, found)));
        return new Stride(shard, page.documents(), found < operations);
    }

    Page between(int shard, long after, long upTo, int maxRows) {
        Map<String, ?> range = Map.of("range", Map.of(Selection.SEQ_NO, Map.of("gt", after, "lte", upTo)));
        return searches.page(shard, List.of(range), List.of(Selection.SEQ_NO), MissingNode.getInstance(), maxRows);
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

    private IntStream behind() {
        return IntStream.range(0, reached.length).filter(shard -> reached[shard] < ends[shard]);
    }

    /** @param hasGaps whether an operation left no document: a delete, an overwritten version or one filtered out */
    record Stride(int shard, List<Change> documents, boolean hasGaps) {}
}
