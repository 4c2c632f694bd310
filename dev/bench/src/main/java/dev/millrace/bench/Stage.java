package dev.millrace.bench;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** The parts of the benchmark, in the order in which they run. */
enum Stage {
    LOAD("the table into Kafka, beside Debezium", rig -> new KafkaStages(rig).load()),
    STREAM("changes into Kafka, beside Debezium", rig -> new KafkaStages(rig).stream()),
    JSON("those two with both sides on JsonConverter", rig -> new KafkaStages(rig).onJsonConverter()),
    INDEX("the table into the index, beside the pair and ready-made bulks", rig -> new IndexStages(rig).load()),
    FOLLOW("changes into the index, beside the pair", rig -> new IndexStages(rig).stream()),
    // After those two, since a search node takes a minute of work to warm up.
    SINK("a full topic into the index, beside Confluent's sink", rig -> new IndexStages(rig).sink()),
    UPSERT("the same with write.method=upsert on both sides", rig -> new IndexStages(rig).upsert()),
    LATENCY("from a commit until readable by id, beside the pair", rig -> new LatencyStages(rig).readable()),
    STEADY("until searchable at 5,000 changes a second, also during a load", rig -> new SteadyStage(rig).measure()),
    FIRST("a table of 100 rows, from POST until searchable", rig -> new LatencyStages(rig).firstSearch()),
    IDLE("the worker's CPU while nothing changes", rig -> new LatencyStages(rig).idle()),
    HEAP("load, stream and index on a 256 MB heap", rig -> {
        new KafkaStages(rig).onSmallHeap();
        new IndexStages(rig).onSmallHeap();
    }),
    SCALE("a load of ten times the rows", rig -> new KafkaStages(rig).tenfold()),
    JOIN("joined documents into Kafka, beside the plain load", rig -> new KafkaStages(rig).joined()),
    FRESH("how soon joined documents follow their rows into the index", rig -> new Freshness(rig).measure()),
    SELECT("SELECT documents beside their bare statements, and their delays", rig -> new SelectStage(rig).measure()),
    TENANTS("one SELECT over many tenants' databases", rig -> new TenantsStage(rig).measure()),
    TABLES(
            "5,000 tables in one topic into one index, on a 256 MB heap",
            rig -> new ManyTablesStage(rig, true).measure()),
    TOPICS("the same with a topic each, which Connect creates", rig -> new ManyTablesStage(rig, false).measure()),
    UPDATE("one UPDATE of rows of 1 KB into the index, with a worker kill", rig -> new UpdateStage(rig).measure()),
    POLL("the polling source beside the binlog source, and its idle polls", rig -> new PullStages(rig).poll()),
    SEARCH("the Elasticsearch source beside a bare scroll", rig -> new PullStages(rig).search()),
    VERIFY("millrace verify under writes, beside the load of its index", rig -> new VerifyStage(rig).measure()),
    REWRITE("until searchable, while a pass rewrites the same table", rig -> new SteadyStage(rig).underPass()),
    // Last, since it purges the changes that other stages stream.
    RECOVER("a purged binlog until the index is right, beside a reload", rig -> new RecoverStage(rig).measure());

    /** The comparisons with the peers on the main table. */
    static final List<Stage> HEADLINES = List.of(LOAD, STREAM, JSON, INDEX, FOLLOW, SINK, LATENCY);

    private final String help;

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas capture nothing.
    private final Consumer<Rig> work;

    Stage(String help, Consumer<Rig> work) {
        this.help = help;
        this.work = work;
    }

    String help() {
        return help;
    }

    void run(Rig rig) {
        work.accept(rig);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
