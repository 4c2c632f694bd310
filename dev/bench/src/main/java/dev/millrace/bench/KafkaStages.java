package dev.millrace.bench;

import static java.util.Map.entry;

import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Worker;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** From MySQL into Kafka. */
record KafkaStages(Rig rig) {
    private static final Contender MILLRACE = Contender.MILLRACE;
    private static final String LOAD = "load into Kafka";
    private static final String STREAM = "stream into Kafka";

    /** How a source runs. */
    private record Setup(String who, Contender side, Supplier<Worker> worker, Map<String, String> changes) {}

    void load() {
        race(rig.shop(), this::load, LOAD);
    }

    void stream() {
        race(rig.shop(), this::stream, STREAM);
    }

    void shape(Dataset data) {
        if (data.shape().isLoaded()) {
            race(data, this::load, "load, " + data.shape().title());
        }
        race(data, this::stream, "stream, " + data.shape().title());
    }

    void onJsonConverter() {
        Map<String, String> converters = Contender.PEERS.tuning("converters");
        both(new Setup("Millrace on JsonConverter", MILLRACE, () -> rig.worker(MILLRACE), converters), Contender.PEERS);
    }

    void onSmallHeap() {
        both(smallHeap(), MILLRACE);
    }

    /** Counted in table rows: an order, its customer and five items for each document. */
    void joined() {
        Purchases purchases = Purchases.in(rig);
        Race.Entry joined = new Race.Entry(
                "joined load, in table rows",
                MILLRACE.source(),
                MILLRACE,
                run -> load(run, rig.worker(MILLRACE), purchases.source(), purchases.topic(), purchases.count())
                        .counting(7L * purchases.count()));
        new Race(rig).run(List.of(joined, plainLoad()));
    }

    void tenfold() {
        int rows = rig.options().rows();
        double ratio = secondsToLoad("tenfold", 2 * rows) / secondsToLoad("onefold", rows / 5);
        rig.report()
                .note(
                        Report.format("loading %,d rows against %,d", 2 * rows, rows / 5),
                        Report.times(ratio) + " the time");
    }

    Race.Entry loadOnSmallHeap() {
        return load(LOAD, rig.shop(), smallHeap());
    }

    private Setup smallHeap() {
        return new Setup("Millrace on 256 MB", MILLRACE, rig::smallWorker, Map.of());
    }

    private Race.Entry plainLoad() {
        return load(LOAD, rig.shop(), usual(rig.shop(), MILLRACE));
    }

    static Result load(Run run, Worker worker, Map<String, String> settings, TopicSet topics, int rows) {
        Connector connector = worker.connector(run.name());
        Result result =
                run.time(() -> connector.start(settings), topics.create().gauge(rows), rows, connector);
        Connectors.remove(connector);
        return result;
    }

    private double secondsToLoad(String name, int rows) {
        try (Dataset data = Dataset.create(rig, new Shape(name, Shape.SHOP.definition()), rows)) {
            Race.Entry entry = load(Report.format("load of %,d rows", rows), data, usual(data, MILLRACE));
            new Race(rig).run(List.of(entry));
            return rig.report().best(entry).map(Result::seconds).orElse(Double.NaN);
        }
    }

    private void both(Setup ours, Contender against) {
        Dataset shop = rig.shop();
        Setup other = usual(shop, against);
        new Race(rig).run(List.of(load(LOAD, shop, ours), load(LOAD, shop, other)));
        new Race(rig).run(List.of(stream(STREAM, shop, ours), stream(STREAM, shop, other)));
    }

    private interface Way {
        Race.Entry entry(String work, Dataset data, Setup setup);
    }

    private void race(Dataset data, Way way, String work) {
        new Race(rig)
                .run(Stream.of(Contender.values())
                        .map(side -> way.entry(work, data, usual(data, side)))
                        .toList());
    }

    private static Setup usual(Dataset data, Contender side) {
        return new Setup(side.source(), side, () -> data.worker(side), Map.of());
    }

    private Race.Entry load(String work, Dataset data, Setup setup) {
        return new Race.Entry(
                work,
                setup.who(),
                setup.side(),
                run -> load(
                        run,
                        setup.worker().get(),
                        Settings.merge(data.source(setup.side(), "orders"), setup.changes()),
                        data.topics("orders", setup.side()),
                        data.rows()));
    }

    private Race.Entry stream(String work, Dataset data, Setup setup) {
        return new Race.Entry(work, setup.who(), setup.side(), run -> {
            Connector connector = setup.worker().get().connector(run.name());
            data.beforeChanges(setup.side()).place(connector, setup.changes());
            Run.Gauge gauge =
                    data.topics(data.shape().streamed(), setup.side()).create().gauge(data.rows());
            Result result = run.time(connector::resume, gauge, data.rows(), connector);
            Connectors.remove(connector);
            return result;
        });
    }
}
