package dev.millrace.elasticsearch.source;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.core.Json;
import dev.millrace.source.emit.RedefinedException;
import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.poll.engine.Lookback;
import dev.millrace.source.poll.engine.LookbackWindow;
import dev.millrace.source.poll.engine.PageReader;
import dev.millrace.source.poll.engine.PollCursor;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Polls an index by a tracking field, shard by shard, and passes over it in the order of the tiebreaker. */
final class TrackingFieldReader implements PageReader {
    private final TopicSchema topicSchema;
    private final ShardSearcher searcher;
    private final IndexCatalog catalog;

    private final TrackingField field;
    private final List<ShardRows> shards;
    private final List<LookbackWindow> windows;
    private int pollShard;
    private boolean shardHasBegun;
    private int passShard;
    private JsonNode passAfter = MissingNode.getInstance();

    TrackingFieldReader(TopicSchema topicSchema, ShardSearcher searcher, IndexCatalog catalog, Lookback lookback) {
        this.topicSchema = topicSchema;
        this.searcher = searcher;
        this.catalog = catalog;
        field = catalog.trackingField(searcher.index().name());
        shards = IntStream.range(0, searcher.index().shards())
                .mapToObj(shard -> new ShardRows(searcher, shard, field, catalog))
                .toList();
        windows =
                shards.stream().map(rows -> new LookbackWindow(rows, lookback)).toList();
    }

    @Override
    public TopicSchema topicSchema() {
        return topicSchema;
    }

    @Override
    public String identity() {
        return searcher.identity(field.name(), field.type(), field.tiebreaker());
    }

    @Override
    public void beginLoad() {
        windows.forEach(LookbackWindow::beginLoad);
    }

    @Override
    public void resume(StoredOffset stored) {
        JsonNode floors = parse(stored.text(CURSOR));
        JsonNode pass = parse(stored.text(PASS_CURSOR));
        passShard = pass.path(0).asInt();
        passAfter = pass.path(1);
        if (!floors.isArray() || floors.size() != shards.size() || passShard < 0 || passShard >= shards.size()) {
            throw StoredOffset.unusable(
                    "its cursor must be a JSON array with one entry for each of " + shards.size() + " shards");
        }
        for (ShardRows rows : shards) {
            windows.get(rows.shard()).resume(rows.cursorOf(floors.path(rows.shard())));
        }
    }

    @Override
    public Map<String, Object> cursors() {
        String floors = windows.stream().map(TrackingFieldReader::floorOf).collect(joining(",", "[", "]"));
        String pass = "[" + passShard + (passAfter.isMissingNode() ? "" : "," + passAfter) + "]";
        return Map.of(CURSOR, floors, PASS_CURSOR, pass);
    }

    @Override
    public void beginPoll() {
        String name = searcher.index().name();
        if (!catalog.describe(name).equals(searcher.index())
                || (!field.isMapped() && catalog.trackingField(name).isMapped())) {
            throw new RedefinedException();
        }
        pollShard = 0;
    }

    @Override
    public Step poll(int maxRows) {
        LookbackWindow window = windows.get(pollShard);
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
        windows.forEach(LookbackWindow::beginPass);
    }

    @Override
    public Step pass(int maxRows) {
        LookbackWindow window = windows.get(passShard);
        ShardSearcher.Page page = searcher.page(passShard, List.of(), List.of(field.tiebreaker()), passAfter, maxRows);
        passAfter = page.full() ? page.lastSort() : MissingNode.getInstance();
        passShard = page.full() ? passShard : (passShard + 1) % shards.size();
        return new Step(window.unsentOfPass(page.documents()), page.documents().size(), !page.full() && passShard == 0);
    }

    @Override
    public Doubt doubt() {
        return windows.stream().anyMatch(LookbackWindow::missesRows) ? Doubt.LIKELY : Doubt.POSSIBLE;
    }

    @Override
    public void close() {
        windows.forEach(LookbackWindow::close);
    }

    static JsonNode parse(String cursor) {
        try {
            return Json.MAPPER.readTree(cursor);
        } catch (JsonProcessingException e) {
            throw StoredOffset.unusable("a cursor is not JSON");
        }
    }

    private static String floorOf(LookbackWindow window) {
        PollCursor floor = window.floor();
        return floor == null ? "null" : floor.cursor();
    }
}
