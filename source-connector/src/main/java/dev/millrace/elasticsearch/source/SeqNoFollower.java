package dev.millrace.elasticsearch.source;

import dev.millrace.elasticsearch.source.Walk.Stride;
import dev.millrace.source.emit.Change;
import dev.millrace.source.emit.Feed;
import dev.millrace.source.poll.engine.Follower;
import dev.millrace.source.poll.engine.Offset;
import dev.millrace.source.poll.engine.RedefinedException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows an index by the number that each shard gives each write. Writes finish out of order, so a poll reads the
 * global checkpoint, refreshes, and searches only up to there. A pass reads again what lies behind the polls.
 */
final class SeqNoFollower implements Follower {
    private static final String PASS_END = "pass_end";
    private static final String GAPS = "gaps";

    private final Feed feed;
    private final Searches searches;
    private final Catalog catalog;
    private final Supplier<Checkpoints> checkpoints;
    private final ReadAhead ahead;
    private final List<String> histories;
    private final Walk polls;
    private final Walk pass;
    /** The shards where this poll may have missed a document, because a later write has replaced it. */
    private final BitSet overtaken = new BitSet();
    /** Whether a document that was sent may have been deleted since the last pass began. */
    private boolean gaps;
    /** What was deleted before the first poll has never been sent. */
    private boolean isFirstPoll;
    /** The writes that polls must have got to before a pass ends: they may have moved documents out of its way. */
    private @Nullable Checkpoints awaited;

    SeqNoFollower(Feed feed, Searches searches, Catalog catalog, Supplier<Checkpoints> checkpoints, ReadAhead ahead) {
        this.ahead = ahead;
        this.feed = feed;
        this.searches = searches;
        this.catalog = catalog;
        this.checkpoints = checkpoints;
        histories = checkpoints.get().histories();
        polls = new Walk(searches);
        pass = new Walk(searches);
    }

    @Override
    public Feed feed() {
        return feed;
    }

    @Override
    public String identity() {
        return searches.identity(histories);
    }

    @Override
    public void beginLoad() {
        isFirstPoll = true;
    }

    @Override
    public void resume(Offset stored) {
        Walk.read(stored.text(CURSOR), polls.reached);
        Walk.read(stored.text(PASS_CURSOR), pass.reached);
        Walk.read(stored.text(PASS_END), pass.ends);
        gaps = stored.flag(GAPS);
    }

    @Override
    public Map<String, Object> cursors() {
        return Map.of(
                CURSOR,
                Walk.text(polls.reached),
                PASS_CURSOR,
                pass.isDone() ? "" : Walk.text(pass.reached),
                PASS_END,
                pass.isDone() ? "" : Walk.text(pass.ends),
                GAPS,
                gaps);
    }

    @Override
    public void beginPoll() {
        Checkpoints now = current();
        if (shards().anyMatch(shard -> now.shards().get(shard).durable() != polls.reached[shard])) {
            now.refresh();
        }
        shards().forEach(shard -> {
            if (now.shards().get(shard).highest() < polls.reached[shard]) {
                polls.reached[shard] = Walk.START; // The cursor is not of this shard's history.
                gaps = true;
            }
            polls.ends[shard] = now.shards().get(shard).durable();
        });
    }

    @Override
    public Step poll(int maxRows) {
        List<Change> documents = List.of();
        if (!polls.isDone()) {
            Stride stride = polls.next(maxRows, ahead);
            documents = stride.documents();
            if (stride.hasGaps()) {
                gaps |= !isFirstPoll;
                overtaken.set(stride.shard());
            }
        } else if (!overtaken.isEmpty()) {
            documents = beyondCheckpoint(overtaken.nextSetBit(0), maxRows);
        }
        isFirstPoll &= !polls.isDone();
        return new Step(documents, documents.size(), isPollDone());
    }

    @Override
    public void beginPass() {
        Arrays.fill(pass.reached, Walk.START);
        Arrays.setAll(pass.ends, shard -> polls.reached[shard]);
        gaps = false;
    }

    @Override
    public Step pass(int maxRows) {
        if (!pass.isDone()) {
            List<Change> documents = pass.next(maxRows).documents();
            return new Step(documents, documents.size(), false);
        }
        Checkpoints wanted = awaited == null ? current() : awaited;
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
        return gaps ? Doubt.LIKELY : searches.isFiltered() ? Doubt.POSSIBLE : Doubt.NONE;
    }

    @Override
    public void close() {
        polls.endScroll();
    }

    /** A document that is written all the time is always past the checkpoint. This sends it, and moves no cursor. */
    private List<Change> beyondCheckpoint(int shard, int maxRows) {
        long durable = current().shards().get(shard).durable();
        List<Change> documents = durable > polls.reached[shard]
                ? polls.between(new Walk.Range(shard, polls.reached[shard], durable), maxRows)
                        .documents()
                : List.of();
        overtaken.clear(shard);
        return documents;
    }

    private boolean isPollDone() {
        return polls.isDone() && overtaken.isEmpty();
    }

    private Checkpoints current() {
        Checkpoints now = checkpoints.get();
        Index index = searches.index();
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
