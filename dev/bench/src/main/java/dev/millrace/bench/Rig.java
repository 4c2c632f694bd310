package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;

import dev.millrace.testbed.Broker;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Jvm;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.Server;
import dev.millrace.testbed.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;

/** The servers and the data that all stages share. Each starts when it is first needed. */
final class Rig implements AutoCloseable {
    static final String LARGE_HEAP = "2g";
    static final String SMALL_HEAP = "256m";

    private final Options options;
    private final Report report = new Report();
    private final Broker broker = Broker.start(Broker.selectedVersion(), Jvm.full("1g"));
    private final Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()));
    private final Map<Database.Kind, Database> databases = new EnumMap<>(Database.Kind.class);
    private final Map<String, Worker> workers = new HashMap<>();
    private @Nullable Search search;
    private @Nullable Dataset shop;
    private @Nullable String indexDefinition;

    Rig(Options options) {
        this.options = options;
    }

    /** In {@code target/bench}, where logs, profiles and the report go. */
    static Path file(String name) {
        Path folder = Project.root().resolve("target/bench");
        return attempt("make " + folder, () -> Files.createDirectories(folder).resolve(name));
    }

    Options options() {
        return options;
    }

    Report report() {
        return report;
    }

    Broker broker() {
        return broker;
    }

    Admin admin() {
        return admin;
    }

    Database database(Database.Kind kind) {
        // The table fits in memory, so that the disk is not what is measured.
        return databases.computeIfAbsent(
                kind,
                key -> Database.start(
                        kind,
                        "--innodb-buffer-pool-size=1G",
                        "--loose-innodb-redo-log-capacity=1G",
                        "--default-time-zone=+00:00"));
    }

    /** A reader that starts by GTID has the server scan the newest file, so earlier runs' changes would cost it time. */
    void rotateLogs() {
        databases.values().forEach(database -> database.run("FLUSH BINARY LOGS"));
    }

    Search search() {
        if (search == null) {
            // Confluent's sink asks for "GET /", which the testbed's build of Elasticsearch 8 lacks.
            Search.Kind kind = options.confluent() == null ? Search.Kind.selected() : Search.Kind.ES7;
            search = Search.start(kind, Jvm.full("2g"));
        }
        return search;
    }

    /** The main dataset. */
    Dataset shop() {
        if (shop == null) {
            shop = Dataset.create(this, Shape.SHOP, options.rows());
        }
        return shop;
    }

    /** The mapping and settings that Millrace's sink gives an index of orders, for the others to write to the same. */
    String indexDefinition() {
        if (indexDefinition == null) {
            indexDefinition = new IndexStages(this).learnDefinition();
        }
        return indexDefinition;
    }

    Worker worker(Contender contender) {
        return worker(contender, LARGE_HEAP, Map.of());
    }

    Worker smallWorker() {
        return worker(Contender.MILLRACE, SMALL_HEAP, Map.of());
    }

    Worker worker(Contender contender, String heap, Map<String, String> settings) {
        // Without these, a profile's samples are blamed on the nearest safepoint.
        Jvm jvm = options.profile()
                ? Jvm.full(heap).with("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints")
                : Jvm.full(heap);
        return workers.computeIfAbsent(
                contender + "-" + heap + String.join("-", settings.keySet()),
                name -> Worker.start(broker, contender.pluginPath(options), jvm, settings));
    }

    /** The processor time so far of each kind of server, other than workers. */
    Cpu cpu(double worker) {
        return new Cpu(
                worker,
                databases.values().stream().mapToDouble(Server::cpuSeconds).sum(),
                broker.cpuSeconds(),
                search == null ? 0 : search.cpuSeconds());
    }

    /** Times work that needs no worker. The work returns its number of records. */
    Result time(LongSupplier work) {
        Cpu before = cpu(0);
        long start = System.nanoTime();
        long records = work.getAsLong();
        return new Result(records, (System.nanoTime() - start) / 1e9, cpu(0).minus(before));
    }

    <T> T observe(Worker worker, String name, Supplier<T> work) {
        return options.profile() ? worker.profile(file(name + ".jfr"), work) : work.get();
    }

    String conditions() {
        return "%d rows, best of %d; %sKafka %s, %sJava %s, %d %s cores"
                .formatted(
                        options.rows(),
                        options.runs(),
                        databases.values().stream()
                                .map(server -> server.kind() + " " + server.value("SELECT VERSION()") + ", ")
                                .collect(Collectors.joining()),
                        broker.version(),
                        search == null ? "" : search.kind() + ", ",
                        System.getProperty("java.version"),
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.arch"));
    }

    void closeWorkers() {
        workers.forEach((name, worker) -> {
            try (worker) {
                attempt("save a log", () -> Files.writeString(file(name + ".log"), worker.log()));
            }
        });
        workers.clear();
    }

    @Override
    public void close() {
        closeWorkers();
        admin.close();
        broker.close();
        databases.values().forEach(Server::close);
        if (search != null) {
            search.close();
        }
    }
}
