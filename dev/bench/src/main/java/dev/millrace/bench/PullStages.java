package dev.millrace.bench;

import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntToDoubleFunction;

/** The polling source and the Elasticsearch source into Kafka on the small worker, each beside its yardstick. */
record PullStages(Rig rig) {
    private static final Contender MILLRACE = Contender.MILLRACE;
    private static final int IDLE_POLLS = 10;

    void poll() {
        Dataset shop = rig.shop();
        shop.add("polled");
        Map<String, String> settings =
                Project.examplePollingSource(shop.database(), shop.prefix(), shop.tables("orders"));
        Race.Entry polling = new Race.Entry(
                "load by polling",
                MILLRACE.source(),
                MILLRACE,
                run -> KafkaStages.load(run, rig.smallWorker(), settings, shop.topics("orders"), shop.rows()));
        new Race(rig).run(List.of(polling, new KafkaStages(rig).loadOnSmallHeap()));
        idle("tenth", shop.rows() / 10);
        idle("orders", shop.rows());
    }

    void search() {
        Dataset shop = rig.shop();
        try (Route filled = Route.open(rig, "origin", shop.topics("orders"))) {
            filled.fill(shop.source(MILLRACE, "orders"), shop.rows());
            filled.source().stop();
            filled.sink().stop();
            String index = filled.index().name();
            // Merges that are still running would slow whichever comes first.
            rig.search().request("POST", "/" + index + "/_forcemerge");
            rig.search().request("POST", "/" + index + "/_refresh");
            Map<String, String> settings = Project.exampleSearchSource(rig.search(), "copy", index);
            TopicSet copy = new TopicSet(rig, List.of("copy." + index), 1);
            String work = "an index into Kafka";
            new Race(rig)
                    .run(List.of(
                            new Race.Entry(
                                    work,
                                    MILLRACE.source(),
                                    MILLRACE,
                                    run -> KafkaStages.load(run, rig.smallWorker(), settings, copy, shop.rows())),
                            new Race.Entry(
                                    work,
                                    "a bare scroll",
                                    Contender.PEERS,
                                    run -> BareScroll.read(rig, index, shop.rows()))));
            copy.delete();
        }
    }

    /** By the server's own accounts, with one poll in each second. */
    private void idle(String table, int rows) {
        Dataset shop = rig.shop();
        Connector connector = rig.smallWorker().connector("idle_" + table);
        Map<String, String> settings = Project.examplePollingSource(shop.database(), shop.prefix(), shop.tables(table));
        settings.put("poll.schedule", "* * * * * *");
        TopicSet topic = shop.topics(table).delete().create();
        connector.start(settings);
        Wait.upTo(Run.PATIENCE)
                .watching(connector)
                .steadyFor(Duration.ofSeconds(2))
                .until(table + " is loaded", () -> topic.size() > rows);
        List<String> before = accounts(table);
        Delays.pause(Duration.ofSeconds(IDLE_POLLS));
        List<String> after = accounts(table);
        Connectors.remove(connector);
        IntToDoubleFunction perPoll =
                i -> (Double.parseDouble(after.get(i)) - Double.parseDouble(before.get(i))) / IDLE_POLLS;
        rig.report()
                .note(
                        String.format(Locale.ROOT, "idle poll of %,d rows", rows),
                        String.format(
                                Locale.ROOT,
                                "%.0f rows fetched, %.1f ms in MySQL",
                                perPoll.applyAsDouble(0),
                                perPoll.applyAsDouble(1)));
    }

    /** The rows fetched from the table, and the milliseconds of the connector's statements. */
    private List<String> accounts(String table) {
        return rig.shop().database().query("""
                USE performance_schema;
                SELECT (SELECT COUNT_FETCH FROM table_io_waits_summary_by_table WHERE OBJECT_SCHEMA = 'shop' AND OBJECT_NAME = '%s'),
                  (SELECT SUM(SUM_TIMER_WAIT) / 1e9 FROM events_statements_summary_by_user_by_event_name WHERE USER = '%s')
                """.formatted(table, Database.USER)).get(0);
    }
}
