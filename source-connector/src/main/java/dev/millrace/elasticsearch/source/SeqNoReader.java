package dev.millrace.elasticsearch.source;

import dev.millrace.elasticsearch.source.SeqNoScan.ScannedPage;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RedefinedException;
import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.poll.engine.PageReader;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows an index by the number that each shard gives each write. Writes finish out of order, so a poll reads the
 * global checkpoint, refreshes, and searches only up to there. A pass reads again what lies behind the polls.
 */
final class SeqNoReader implements PageReader {
    private static final String PASS_END = "pass_end";
    private static final String GAPS = "gaps";

    private final TopicSchema topicSchema;
    private final ShardSearcher searcher;
    private final IndexCatalog catalog;

    private final ReadAhead readAhead;
    private final List<String> histories;
    private final SeqNoScan polls;
    private final SeqNoScan pass;
    /** The shards where this poll may have missed a document, because a later write has replaced it. */
    private final BitSet overtaken = new BitSet();
    /** Whether a document that was sent may have been deleted since the last pass began. */
    private boolean gaps;
    /** Gaps in the first poll do not count, since what was deleted before it was never sent. */
    private boolean isFirstPoll;
    /** The writes that polls must reach before a pass ends, since they may have moved documents past its range. */
    private @Nullable ShardCheckpoints awaited;

    SeqNoReader(TopicSchema topicSchema, ShardSearcher searcher, IndexCatalog catalog, ReadAhead readAhead) {
        this.readAhead = readAhead;
        this.topicSchema = topicSchema;
        this.searcher = searcher;
        this.catalog = catalog;

        histories = searcher.checkpoints().histories();
        polls = new SeqNoScan(searcher);
        pass = new SeqNoScan(searcher);
    }

    @Override
    public TopicSchema topicSchema() {
        return topicSchema;
    }

    @Override
    public String identity() {
        return searcher.identity(histories);
    }

    @Override
    public void beginLoad() {
        isFirstPoll = true;
    }

    @Override
    public void resume(StoredOffset stored) {
        SeqNoScan.read(stored.text(CURSOR), polls.reached);
        SeqNoScan.read(stored.text(PASS_CURSOR), pass.reached);
        SeqNoScan.read(stored.text(PASS_END), pass.ends);
        gaps = stored.flag(GAPS);
    }

    @Override
    public Map<String, Object> cursors() {
        String passCursor = pass.isDone() ? "" : SeqNoScan.text(pass.reached);
        String passEnd = pass.isDone() ? "" : SeqNoScan.text(pass.ends);
        return Map.of(CURSOR, SeqNoScan.text(polls.reached), PASS_CURSOR, passCursor, PASS_END, passEnd, GAPS, gaps);
    }

    @Override
    public void beginPoll() {
        ShardCheckpoints now = current();
        if (shards().anyMatch(shard -> now.shards().get(shard).durable() != polls.reached[shard])) {
            now.refresh();
        }
        shards().forEach(shard -> {
            if (now.shards().get(shard).highest() < polls.reached[shard]) {
                polls.reached[shard] = SeqNoScan.START; // The cursor is not of this shard's history.
                gaps = true;
            }
            polls.ends[shard] = now.shards().get(shard).durable();
        });
    }

    @Override
    public Step poll(int maxRows) {
        List<KeyedChange> documents = List.of();
        if (!polls.isDone()) {
            ScannedPage page = polls.next(maxRows, readAhead);
            documents = page.documents();
            if (page.hasGaps()) {
                gaps |= !isFirstPoll;
                overtaken.set(page.shard());
            }
        } else if (!overtaken.isEmpty()) {
            documents = beyondCheckpoint(overtaken.nextSetBit(0), maxRows);
        }
        isFirstPoll &= !polls.isDone();
        return new Step(documents, documents.size(), isPollDone());
    }

    @Override
    public void beginPass() {
        Arrays.fill(pass.reached, SeqNoScan.START);
        Arrays.setAll(pass.ends, shard -> polls.reached[shard]);
        gaps = false;
    }

    @Override
    public Step pass(int maxRows) {
        if (!pass.isDone()) {
            List<KeyedChange> documents = pass.next(maxRows).documents();
            return new Step(documents, documents.size(), false);
        }
        ShardCheckpoints wanted = awaited == null ? current() : awaited;
        awaited = wanted;
        boolean caughtUp = shards().allMatch(shard ->
                polls.reached[shard] >= wanted.shards().get(shard).highest());
        if (caughtUp && overtaken.isEmpty()) {
            awaited = null;
            return new Step(List.of(), 0, true);
        }
        if (isPollDone()) {
            beginPoll();
            awaited = shards().anyMatch(shard -> polls.ends[shard] > polls.reached[shard]) ? wanted : null;
        }
        Step step = poll(maxRows);
        return new Step(step.changes(), step.read(), false);
    }

    /** A query can lose a document without any write, as time goes by. */
    @Override
    public Doubt doubt() {
        return gaps ? Doubt.LIKELY : searcher.isFiltered() ? Doubt.POSSIBLE : Doubt.NONE;
    }

    @Override
    public void close() {
        polls.endScroll();
    }

    /**
     * Reads on past the end of this poll without moving the cursor, since a document that is written all the time would
     * never fall within a poll.
     */
    private List<KeyedChange> beyondCheckpoint(int shard, int maxRows) {
        long durable = current().shards().get(shard).durable();
        List<KeyedChange> documents = durable > polls.reached[shard]
                ? polls.between(new SeqNoScan.Range(shard, polls.reached[shard], durable), maxRows)
                        .documents()
                : List.of();
        overtaken.clear(shard);
        return documents;
    }

    private boolean isPollDone() {
        return polls.isDone() && overtaken.isEmpty();
    }

    private ShardCheckpoints current() {
        ShardCheckpoints now = searcher.checkpoints();
        PolledIndex index = searcher.index();
        if (!now.histories().equals(histories)
                || !catalog.filterOf(index.name()).equals(index.filter())) {
            throw new RedefinedException();
        }
        return now;
    }

    private IntStream shards() {
        return IntStream.range(0, histories.size());
    }
}
