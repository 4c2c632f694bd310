package dev.millrace.chaos;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Meanwhile;
import dev.millrace.testbed.RandomShop;
import dev.millrace.testbed.RandomSql;
import dev.millrace.testbed.Search;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The writers on the primary: the ledger, the shop that joins in every way, SQL of every kind, and the table groups. */
final class Workload {
    /** A pass mends what went wrong before it, so some rounds must have few. */
    enum Weather {
        CALM(0, false),
        CHANGEABLE(4, false),
        STORMY(15, true);

        private final int percentDdl;
        private final boolean statementFormat;

        Weather(int percentDdl, boolean statementFormat) {
            this.percentDdl = percentDdl;
            this.statementFormat = statementFormat;
        }

        static Weather draw(Random random) {
            return List.of(values()).get(random.nextInt(values().length));
        }
    }

    private final String schema;
    private final Supplier<Database> primary;
    private final Timeline timeline;
    private final Ledger ledger;
    private final RandomShop shop;
    private final RandomSql anything;
    private final List<TableGroup> groups;
    private final Random groupChanges;
    private final ReadWriteLock gate = new ReentrantReadWriteLock(true);
    private final AtomicInteger accepted = new AtomicInteger();

    Workload(Setup setup, Supplier<Database> primary, Timeline timeline) {
        this.schema = setup.name();
        this.primary = primary;
        this.timeline = timeline;
        ledger = new Ledger(setup.random("ledger"));
        shop = new RandomShop(setup.random("shop"));
        anything = new RandomSql(setup.random("anything"));
        groups = setup.groups();
        groupChanges = setup.random("groups");
    }

    void createTables(Search search) {
        primary.get().run("CREATE DATABASE " + schema + " CHARACTER SET utf8mb4");
        run("CREATE TABLE fence (id INT PRIMARY KEY);" + Ledger.tables() + RandomShop.TABLES + shop.changes(100));
        run(LastingRows.insert("orders", "NULL, 0"));
        groups.forEach(group -> group.create(this, search));
        mend();
    }

    /** The writers stop by the clock, which is mostly in the middle of a fault. */
    List<Meanwhile<?>> writeUntil(Instant end, Weather weather) {
        offer(Ledger.TRUNCATION);
        List<Meanwhile<?>> writers = new ArrayList<>(List.of(
                writer(end, Duration.ofMillis(60), ledger::next),
                writer(
                        end,
                        Duration.ofMillis(250),
                        () -> draw(weather, shop.random(), shop::upheaval, () -> shop.changes(2))),
                writer(
                        end,
                        Duration.ofMillis(250),
                        () -> draw(weather, anything.random(), anything::definition, anything::transaction))));
        if (!groups.isEmpty()) {
            writers.add(writer(end, Duration.ofMillis(150), this::changeGroups));
        }
        return writers;
    }

    /** Runs a fault's script as a writer would. The server may refuse it, or be down. */
    void submit(String script) {
        holding(gate.readLock(), () -> offer(script));
    }

    /** Runs {@code action} between two scripts of each writer. */
    void pausedFor(Runnable action) {
        holding(gate.writeLock(), action);
    }

    /** Finishes what a script left half done when its server died. Nothing may write meanwhile. */
    void mend() {
        for (List<String> prepared : primary.get().query("XA RECOVER")) {
            offer("XA " + (accepted.get() % 2 == 0 ? "COMMIT" : "ROLLBACK") + " '" + prepared.get(3) + "'");
        }
        offer("ALTER TABLE tags ADD label VARCHAR(20) NOT NULL DEFAULT 'mended'");
        if (!groups.isEmpty()) {
            // The server may have been down for the fault's own correction, or a failover may have lost it.
            offer(Parcels.CORRECTION);
        }
        RandomSql.TABLES.stream()
                .filter(table -> Time.refusal(() -> run("DESCRIBE " + table)).isPresent())
                .forEach(table -> offer("CREATE TABLE " + table + RandomSql.COLUMNS));
    }

    void run(String script) {
        primary.get().run("USE " + schema + ";\n" + script);
    }

    int ticket() {
        return ledger.ticket();
    }

    int scriptsAccepted() {
        return accepted.get();
    }

    private String changeGroups() {
        return groups.stream()
                .flatMap(group -> group.change(groupChanges).stream())
                .collect(Collectors.joining("; "));
    }

    private static String draw(Weather weather, Random random, Supplier<String> ddl, Supplier<String> writes) {
        while (true) {
            String script = (random.nextInt(100) < weather.percentDdl ? ddl : writes).get();
            // A crash parts a MyISAM table from the binlog for good.
            if (!script.contains("MyISAM") && (weather.statementFormat || !script.contains("STATEMENT"))) {
                return script;
            }
        }
    }

    private Meanwhile<?> writer(Instant end, Duration rest, Supplier<String> scripts) {
        return Meanwhile.run(() -> {
            while (Instant.now().isBefore(end)) {
                holding(gate.readLock(), () -> offer(scripts.get()));
                Time.pass(rest);
            }
        });
    }

    private void offer(String script) {
        Optional<String> refusal = Time.refusal(() -> run(script));
        if (refusal.isEmpty()) {
            accepted.incrementAndGet();
        }
        timeline.log("sql.log", script + refusal.map(reason -> " -- " + reason).orElse(""));
    }

    private static void holding(Lock lock, Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }
}
