package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;

import dev.millrace.testbed.Worker;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Pipelines that have little to do. */
record LatencyStages(Rig rig) {
    private static final int WARM_UP_COMMITS = 1000;
    private static final int COMMITS = 300;
    private static final Duration BETWEEN_COMMITS = Duration.ofMillis(15);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(1);
    private static final int SAMPLE_ROWS = 100;
    private static final Duration SETTLING = Duration.ofSeconds(30);
    private static final Duration IDLING = Duration.ofSeconds(60);

    /** The peers are tuned for this alone. */
    void readable() {
        List<Double> medians = new ArrayList<>();
        for (Contender side : sides()) {
            Delays delays = readable(side);
            rig.report().note("commit to readable by id, " + side.pipeline(), delays.toString());
            medians.add(delays.millisAt(50));
        }
        if (medians.size() == 2) {
            rig.report().note("Millrace's median against the pair's", Report.times(medians.get(0) / medians.get(1)));
        }
    }

    /** The topic exists, and both connectors are posted at once. */
    void firstSearch() {
        for (Contender side : sides()) {
            double best = IntStream.rangeClosed(0, rig.options().runs())
                    .mapToDouble(run -> firstSearch(side, run))
                    .min()
                    .orElseThrow();
            rig.report().note("100 rows from POST to searchable, " + side.pipeline(), Report.format("%.2f s", best));
        }
    }

    void idle() {
        Worker worker = rig.worker(Contender.MILLRACE);
        double withConnectors;
        try (Route route = Route.open(rig, "idle", rig.shop().topics("sample"))) {
            route.fill(rig.shop().source(Contender.MILLRACE, "sample"), SAMPLE_ROWS);
            withConnectors = percentOfCore(worker, "idle");
        }
        rig.report()
                .note(
                        "an idle pipeline's worker",
                        Report.format(
                                "%.2f%% of a core; %.2f%% without connectors",
                                withConnectors, percentOfCore(worker, "empty")));
    }

    private List<Contender> sides() {
        return Contender.withSink(rig.options()).stream()
                .filter(rig.options().contenders()::contains)
                .toList();
    }

    private Delays readable(Contender side) {
        Dataset shop = rig.shop();
        shop.run("TRUNCATE live");
        try (Route route = Route.open(rig, side, rig.worker(side), "latency", shop.topics("live"))) {
            route.startSink(side.tuning("prompt sink"));
            route.source()
                    .start(Settings.merge(
                            shop.source(side, "live"), side.tuning("flattened"), side.tuning("prompt source")));
            return rig.observe(
                    rig.worker(side), "latency_" + side, () -> attempt("insert rows", () -> insertInTurn(route)));
        }
    }

    private Delays insertInTurn(Route route) throws SQLException {
        Delays delays = new Delays();
        Index index = route.index();
        try (Connection session = rig.shop().database().connect();
                Statement statement = session.createStatement()) {
            for (int row = 1; row <= WARM_UP_COMMITS + COMMITS; row++) {
                int id = row;
                statement.execute("CALL shop.add_live(" + id + ", 1)");
                long committed = System.nanoTime();
                route.waiting()
                        .every(BETWEEN_LOOKS)
                        .until(id + " is readable", () -> !index.source(id).isMissingNode());
                if (id > WARM_UP_COMMITS) {
                    delays.add(System.nanoTime() - committed);
                    Delays.pause(BETWEEN_COMMITS);
                }
            }
        }
        return delays;
    }

    private double firstSearch(Contender side, int run) {
        try (Route route = Route.open(
                rig, side, rig.worker(side), "first_" + run, rig.shop().topics("sample"))) {
            Map<String, String> source = Settings.merge(rig.shop().source(side, "sample"), side.tuning("flattened"));
            long posted = System.nanoTime();
            route.source().start(source);
            route.sink().start(route.sinkSettings());
            route.waiting()
                    .every(Duration.ofMillis(20))
                    .until(
                            "the rows can be found",
                            () -> route.index()
                                            .find("{\"size\": 0}")
                                            .at("/hits/total/value")
                                            .asInt()
                                    == SAMPLE_ROWS);
            return (System.nanoTime() - posted) / 1e9;
        }
    }

    private double percentOfCore(Worker worker, String name) {
        Delays.pause(SETTLING);
        return rig.observe(worker, name, () -> {
            double before = worker.cpuSeconds();
            Delays.pause(IDLING);
            return 100 * (worker.cpuSeconds() - before) / IDLING.toSeconds();
        });
    }
}
