package dev.millrace.bench;

import dev.millrace.bench.Options.Stage;
import dev.millrace.testbed.Broker;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Jvm;
import dev.millrace.testbed.TestbedException;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code ./millrace bench}: Millrace beside tuned Debezium, on the same servers in one run. */
public final class Bench {
    private final Options options;
    private final Report report = new Report();

    private Bench(Options options) {
        this.options = options;
    }

    public static void main(String[] arguments) {
        if (List.of(arguments).contains("--help")) {
            System.out.print(Options.USAGE);
            return;
        }
        try {
            new Bench(Options.parse(List.of(arguments))).run();
        } catch (IllegalArgumentException e) {
            System.err.printf("%s%n%n%s", e.getMessage(), Options.USAGE);
            System.exit(2);
        } catch (TestbedException e) {
            System.err.printf(
                    "The benchmark failed: %s%nThe workers' logs are in %s%n", e.getMessage(), Workers.folder());
            System.exit(1);
        }
    }

    private void run() {
        System.err.printf("Starting MySQL and Kafka, and making %d rows...%n", options.rows());
        // The table fits in memory, so that the disk is not what is measured.
        try (Database database = Database.start(
                        Database.Kind.MYSQL, "--innodb-buffer-pool-size=1G", "--default-time-zone=+00:00");
                Broker broker = Broker.start(Broker.selectedVersion(), Jvm.full("1g"))) {
            Workload workload = Workload.create(database, options.rows());
            Workers workers = new Workers(broker, options.profile());
            if (chosen(Stage.JOIN, Stage.FRESH)) {
                workload.createPurchases();
            }
            if (chosen(Stage.LOAD, Stage.STREAM, Stage.JOIN)) {
                intoKafka(workload, workers);
            }
            if (chosen(Stage.INDEX, Stage.UPDATE, Stage.FRESH, Stage.POLL, Stage.SEARCH)) {
                intoIndex(workload, workers);
            }
            System.out.printf(
                    "%n%d records, best of %d after a warm-up; MySQL %s, Kafka %s, Java %s, %d %s cores%n%n%s",
                    options.rows(),
                    options.runs(),
                    database.value("SELECT VERSION()"),
                    broker.version(),
                    System.getProperty("java.version"),
                    Runtime.getRuntime().availableProcessors(),
                    System.getProperty("os.arch"),
                    report.table());
        }
    }

    private void intoKafka(Workload workload, Workers workers) {
        try (KafkaStages millrace = new KafkaStages(Contender.MILLRACE, workload, workers)) {
            if (chosen(Stage.LOAD, Stage.STREAM)) {
                try (KafkaStages debezium = new KafkaStages(Contender.DEBEZIUM, workload, workers)) {
                    compare(List.of(debezium, millrace), workload);
                }
            }
            if (chosen(Stage.JOIN)) {
                if (!chosen(Stage.LOAD)) {
                    // The joined load is measured against the plain one.
                    eachRun(run -> finished(Stage.LOAD, Contender.MILLRACE, run, millrace.load(run)));
                }
                eachRun(run -> finished(Stage.JOIN, Contender.MILLRACE, run, millrace.loadJoined(run)));
            }
        }
    }

    /** The contenders take turns, so that a drift in the machine's speed meets both. */
    private void compare(List<KafkaStages> both, Workload workload) {
        if (chosen(Stage.LOAD)) {
            eachRun(run -> both.forEach(side -> finished(Stage.LOAD, side.contender(), run, side.load(run))));
        }
        if (chosen(Stage.STREAM)) {
            eachRun(run -> both.forEach(side -> side.parkStream(run)));
            System.err.printf("Making %d changes...%n", options.rows());
            workload.churn();
            eachRun(run -> both.forEach(side -> finished(Stage.STREAM, side.contender(), run, side.stream(run))));
        }
    }

    private void intoIndex(Workload workload, Workers workers) {
        try (Indexing indexing = Indexing.start(workload, workers)) {
            IndexStages stages = new IndexStages(indexing, workload);
            if (chosen(Stage.INDEX)) {
                eachRun(run -> finished(Stage.INDEX, Contender.MILLRACE, run, stages.load(run)));
            }
            if (chosen(Stage.FRESH)) {
                System.err.println("Changing joined documents...");
                new Freshness(indexing).measure(report);
            }
            if (chosen(Stage.UPDATE)) {
                finished(Stage.UPDATE, Contender.MILLRACE, 1, stages.update());
            }
            PullStages pulls = new PullStages(indexing, options.runs(), report);
            if (chosen(Stage.POLL)) {
                pulls.poll();
            }
            if (chosen(Stage.SEARCH)) {
                pulls.search();
            }
        }
    }

    private void finished(Stage stage, Contender contender, int run, Result result) {
        System.err.printf(
                Locale.ROOT,
                "%s, %s, %s: %,.0f records/s in %.1f s%n",
                stage,
                contender,
                run == 0 ? "warm-up" : "run " + run,
                result.rate(),
                result.seconds());
        report.add(stage, contender, run, result);
    }

    private boolean chosen(Stage... anyOf) {
        return Stream.of(anyOf).anyMatch(options.stages()::contains);
    }

    private void eachRun(IntConsumer run) {
        IntStream.rangeClosed(0, options.runs()).forEach(run);
    }
}
