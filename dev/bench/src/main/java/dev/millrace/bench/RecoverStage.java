package dev.millrace.bench;

import java.time.Duration;
import java.util.List;

/** Recovery from a purged binlog, after which one row in a thousand differs, beside a reload of the table. */
final class RecoverStage {
    private static final String WORK = "recovery after a purged binlog";
    private static final int ONE_IN = 1000;
    private static final int DELETED_ONE_IN = 10 * ONE_IN;
    private static final int VERIFIED_PAGE_STRIDE = 20;

    private final Rig rig;
    private int round;
    private long mostWritten;

    RecoverStage(Rig rig) {
        this.rig = rig;
    }

    void measure() {
        Race.Entry reload = new IndexStages(rig)
                .usualLoad(rig.options().confluent() == null ? Contender.MILLRACE : Contender.PEERS);
        new Race(rig).run(List.of(reload));
        Contender side = Contender.MILLRACE;
        try (Dataset data = Dataset.create(
                        rig,
                        new Shape("recover", Shape.SHOP.definition()),
                        rig.options().rows());
                Route route = Route.open(rig, "recover", data.topics("orders"))) {
            route.fill(data.source(side, "orders"), data.rows());
            Race.Entry recovery = new Race.Entry(WORK, side.pipeline(), side, run -> recover(run, route, data));
            new Race(rig).run(List.of(recovery, reload));
            route.index().verify(data, "orders_documents", VERIFIED_PAGE_STRIDE);
            rig.report()
                    .note(
                            "documents written in a " + WORK,
                            Report.format("%,d at most, or %.2f%%", mostWritten, 100.0 * mostWritten / data.rows()));
        }
    }

    private Result recover(Run run, Route route, Dataset data) {
        route.source().stop();
        round++;
        int quantity = 100 + round;
        data.run("DELETE FROM orders WHERE id %% %d = %d".formatted(DELETED_ONE_IN, round));
        data.run("UPDATE orders SET qty = %d WHERE id %% %d = %d".formatted(quantity, ONE_IN, round));
        data.database().purgeBinlog();

        Run.Gauge gauge = gauge(route, data, quantity);
        long before = route.index().writes();
        Result result = run.time(route.source()::resume, gauge, data.rows(), route.source(), route.sink());
        route.waiting().until("the index is right", gauge::isComplete); // A warm-up may have ended sooner.
        mostWritten = Math.max(mostWritten, route.index().writes() - before);
        return result;
    }

    /** The clock runs from the first record to the last write, which is one of the sweep's deletes. */
    private Run.Gauge gauge(Route route, Dataset data, int quantity) {
        List<String> counts = data.query("SELECT COUNT(*), SUM(qty = %d) FROM orders".formatted(quantity))
                .get(0);
        String updated = "{\"term\": {\"qty\": %d}}".formatted(quantity);
        Index index = route.index();
        long start = route.topics().size() + index.writes();
        return new Run.Gauge() {
            @Override
            public long progress() {
                return route.topics().size() + index.writes() - start;
            }

            @Override
            public boolean isComplete() {
                return progress() > 0
                        && index.count() == Long.parseLong(counts.get(0))
                        && rig.search().count(index.name(), updated) == Long.parseLong(counts.get(1));
            }

            @Override
            public Duration interval() {
                return Duration.ofMillis(100);
            }
        };
    }
}
