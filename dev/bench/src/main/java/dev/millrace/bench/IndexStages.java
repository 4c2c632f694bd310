package dev.millrace.bench;

import dev.millrace.testbed.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Into the index. */
record IndexStages(Rig rig) {
    private static final Contender MILLRACE = Contender.MILLRACE;
    private static final String LOAD = "load into the index";
    private static final int VERIFIED_PAGE_STRIDE = 20;

    void sink() {
        raceSinks("sink alone", Map.of());
    }

    void upsert() {
        raceSinks("sink alone, with upsert", Map.of("write.method", "upsert"));
    }

    void load() {
        List<Race.Entry> entries = new ArrayList<>(entries(this::usualLoad));
        entries.add(new Race.Entry(LOAD, "ready-made bulks", Contender.PEERS, new ReadyBulks(rig)::send));
        new Race(rig).run(entries);
    }

    void stream() {
        new Race(rig)
                .run(entries(side ->
                        new Race.Entry("stream into the index", side.pipeline(), side, run -> stream(run, side))));
    }

    void onSmallHeap() {
        Race.Entry small = new Race.Entry(
                LOAD, "Millrace on 256 MB", MILLRACE, run -> load(run, MILLRACE, rig.smallWorker(), rig.shop()));
        new Race(rig).run(List.of(small, usualLoad(MILLRACE)));
    }

    void shape(Dataset data) {
        String work = LOAD + ", " + data.shape().title();
        new Race(rig)
                .run(entries(side ->
                        new Race.Entry(work, side.pipeline(), side, run -> load(run, side, data.worker(side), data))));
    }

    String learnDefinition() {
        try (Route route = Route.open(rig, "definition", rig.shop().topics("sample"))) {
            route.fill(rig.shop().source(MILLRACE, "sample"), 1);
            return route.index().definition();
        }
    }

    private void raceSinks(String work, Map<String, String> changes) {
        new Race(rig).run(entries(side -> new Race.Entry(work, side.sink(), side, run -> sink(run, side, changes))));
    }

    private List<Race.Entry> entries(Function<Contender, Race.Entry> entry) {
        return Contender.withSink(rig.options()).stream().map(entry).toList();
    }

    Race.Entry usualLoad(Contender side) {
        return new Race.Entry(LOAD, side.pipeline(), side, run -> load(run, side, rig.worker(side), rig.shop()));
    }

    /** The side's own source fills the topic first. */
    private Result sink(Run run, Contender side, Map<String, String> changes) {
        Dataset shop = rig.shop();
        try (Route route = Route.open(rig, side, rig.worker(side), run.name(), shop.topics("orders"))) {
            int rows = shop.rows();
            Run.Gauge full = route.topics().gauge(rows);
            route.source().start(Settings.merge(shop.source(side, "orders"), side.tuning("flattened")));
            route.waiting()
                    .until("the topic is full", run.warmUp() ? () -> full.progress() > rows / 3 : full::isComplete);
            Connectors.remove(route.source());
            Run.Gauge gauge = route.gauge(rows, () -> false);
            Map<String, String> settings = Settings.merge(route.sinkSettings(), changes);
            Result result = run.time(() -> route.sink().start(settings), gauge, rows, route.sink());
            return verified(result, run, route, shop, "orders_documents");
        }
    }

    private Result load(Run run, Contender side, Worker worker, Dataset data) {
        try (Route route = Route.open(rig, side, worker, run.name(), data.topics("orders"))) {
            route.startSink(
                    Map.of("tasks.max", String.valueOf(Math.max(1, data.shape().sinkTasks()))));
            Connectors.createStopped(
                    route.source(), Settings.merge(data.source(side, "orders"), side.tuning("flattened")));
            return verified(time(run, route, data.rows(), data.rows()), run, route, data, "orders_documents");
        }
    }

    private Result stream(Run run, Contender side) {
        Dataset shop = rig.shop();
        Bookmark bookmark = shop.beforeChanges(side);
        long documents = Long.parseLong(shop.database().value("SELECT COUNT(*) FROM shop.stream"));
        try (Route route = Route.open(rig, side, rig.worker(side), run.name(), shop.topics("stream"))) {
            route.startSink(Map.of());
            bookmark.place(route.source(), side.tuning("flattened"));
            return verified(time(run, route, shop.rows(), documents), run, route, shop, "stream_documents");
        }
    }

    private static Result time(Run run, Route route, long records, long documents) {
        Run.Gauge gauge = route.gauge(documents, () -> route.topics().size() > 0);
        return run.time(route.source()::resume, gauge, records, route.source(), route.sink());
    }

    /** The connectors run on meanwhile, so that a late sweep gets its chance to do harm. The peers' forms differ. */
    private static Result verified(Result result, Run run, Route route, Dataset data, String view) {
        if (route.side() == MILLRACE && !run.warmUp()) {
            route.index().verify(data, view, VERIFIED_PAGE_STRIDE);
        }
        return result;
    }
}
