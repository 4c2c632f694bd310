package dev.millrace.elasticsearch.source;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.core.Json;
import dev.millrace.source.emit.Feed;
import dev.millrace.source.poll.engine.Follower;
import dev.millrace.source.poll.engine.Lookback;
import dev.millrace.source.poll.engine.Offset;
import dev.millrace.source.poll.engine.Place;
import dev.millrace.source.poll.engine.RedefinedException;
import dev.millrace.source.poll.engine.Window;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Polls an index by a tracking field, shard by shard, and passes over it in the order of the tiebreaker. */
final class FieldFollower implements Follower {
    private final Feed feed;
    private final Searches searches;
    private final Catalog catalog;
    private final Selection selection;
    private final TrackingField field;
    private final List<ShardRows> shards;
    private final List<Window> windows;
    private int pollShard;
    private boolean shardHasBegun;
    private int passShard;
    private JsonNode passAfter = MissingNode.getInstance();

    FieldFollower(Feed feed, Searches searches, Catalog catalog, Selection selection, Lookback lookback) {
        this.feed = feed;
        this.searches = searches;
        this.catalog = catalog;
        this.selection = selection;
        TrackingField tracked = TrackingField.of(catalog, searches.index().name(), selection);
        field = tracked;
        shards = IntStream.range(0, searches.index().shards())
                .mapToObj(shard -> new ShardRows(searches, shard, tracked, catalog))
                .toList();
        windows = shards.stream().map(rows -> new Window(rows, lookback)).toList();
    }

    @Override
    public Feed feed() {
        return feed;
    }

    @Override
    public String identity() {
        return searches.identity(field.name(), field.type(), field.tiebreaker());
    }

    @Override
    public void beginLoad() {
        windows.forEach(Window::beginLoad);
    }

    @Override
    public void resume(Offset stored) {
        JsonNode floors = parse(stored.text(CURSOR));
        JsonNode pass = parse(stored.text(PASS_CURSOR));
        passShard = pass.path(0).asInt();
        passAfter = pass.path(1);
        if (!floors.isArray() || floors.size() != shards.size() || passShard < 0 || passShard >= shards.size()) {
            throw Offset.unusable(
                    "its cursor must be a JSON array with one entry for each of " + shards.size() + " shards");
        }
        for (ShardRows rows : shards) {
            windows.get(rows.shard()).resume(rows.place(floors.path(rows.shard())));
        }
    }

    @Override
    public Map<String, Object> cursors() {
        String floors = windows.stream().map(FieldFollower::floorOf).collect(joining(",", "[", "]"));
        return Map.of(
                CURSOR,
                floors,
                PASS_CURSOR,
                "[" + passShard + (passAfter.isMissingNode() ? "" : "," + passAfter) + "]");
    }

    @Override
    public void beginPoll() {
        String name = searches.index().name();
        if (!catalog.describe(name).equals(searches.index())
                || (!field.isMapped()
                        && TrackingField.of(catalog, name, selection).isMapped())) {
            throw new RedefinedException();
        }
        pollShard = 0;
    }

    @Override
    public Step poll(int maxRows) {
        Window window = windows.get(pollShard);
        if (!shardHasBegun) {
            window.beginPoll();
            shardHasBegun = true;
        }
        Step step = window.poll(maxRows);
        if (step.last()) {
            pollShard++;
            shardHasBegun = false;
        }
        return new Step(step.changes(), step.read(), pollShard == windows.size());
    }

    @Override
    public void beginPass() {
        windows.forEach(Window::beginPass);
    }

    @Override
    public Step pass(int maxRows) {
        Window window = windows.get(passShard);
        Searches.Page page = searches.page(passShard, List.of(), List.of(field.tiebreaker()), passAfter, maxRows);
        passAfter = page.full() ? page.lastSort() : MissingNode.getInstance();
        passShard = page.full() ? passShard : (passShard + 1) % shards.size();
        return new Step(window.newsOfPass(page.documents()), page.documents().size(), !page.full() && passShard == 0);
    }

    @Override
    public Doubt doubt() {
        return windows.stream().anyMatch(Window::missesRows) ? Doubt.LIKELY : Doubt.POSSIBLE;
    }

    @Override
    public void close() {
        windows.forEach(Window::close);
    }

    static JsonNode parse(String cursor) {
        try {
            return Json.MAPPER.readTree(cursor);
        } catch (JsonProcessingException e) {
            throw Offset.unusable("a cursor is not JSON");
        }
    }

    private static String floorOf(Window window) {
        Place floor = window.floor();
        return floor == null ? "null" : floor.cursor();
    }
}
