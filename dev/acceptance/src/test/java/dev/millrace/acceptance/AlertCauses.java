package dev.millrace.acceptance;

import dev.millrace.acceptance.Pipeline.Side;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Meanwhile;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Stack;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The pipelines of {@link MonitoringIT}, and the troubles that it brings on them side by side. An alert is written as its
 * name and then the connector or table that it is about. The connectors end with their worker.
 */
final class AlertCauses implements AutoCloseable {
    /** One worker starts nearly thirty connectors at once, which takes far longer than one pipeline does. */
    static final Duration PATIENCE = Pipeline.PATIENT.patience().multipliedBy(3);

    private static final String TABLES = """
            CREATE TABLE busy (id INT PRIMARY KEY, n INT, code VARCHAR(9), seen VARCHAR(30), pad TEXT, updated_at TIMESTAMP NOT NULL DEFAULT NOW());
            CREATE TABLE idle (id INT PRIMARY KEY, updated_at TIMESTAMP NOT NULL DEFAULT '2020-01-01');
            INSERT INTO busy (id, n) VALUES (1, 0), (2, 0), (3, 0);
            INSERT INTO idle (id) WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200) SELECT i FROM n;
            ANALYZE TABLE idle
            """;
    private static final String NOT_A_NUMBER = "UPDATE busy SET code = 'none' WHERE id = 2";

    private final Stack stack;
    private final Proxy slowDatabase;
    private final Proxy slowSearch;
    private final Proxy lostDatabase;
    private final Proxy lostSearch;
    private final List<Pipeline> pipelines = new ArrayList<>();
    private final List<String> expected = new ArrayList<>();
    private final Pipeline healthy;
    private final Pipeline far;
    private final Pipeline slow;
    private final Pipeline cutOff;
    private final Pipeline stalled;
    private final Pipeline rejecting;
    private final Pipeline blocked;
    private final Pipeline tolerant;
    private final Pipeline strict;
    private final Pipeline deleted;
    private final Pipeline outdated;
    private final Side poller;
    private final Side restartedPoller;
    private final Side copier;
    private int writes;

    AlertCauses(Stack stack) {
        this.stack = stack;
        slowDatabase = Proxy.to(stack.database().port());
        slowSearch = Proxy.to(stack.search().port());
        lostDatabase = Proxy.to(stack.database().port());
        lostSearch = Proxy.to(stack.search().port());
        healthy = pipeline("healthy");
        far = pipeline("far");
        slow = pipeline("slow");
        cutOff = pipeline("cut_off");
        stalled = pipeline("stalled");
        rejecting = pipeline("rejecting");
        blocked = pipeline("blocked");
        tolerant = pipeline("tolerant");
        strict = pipeline("strict");
        deleted = pipeline("deleted");
        outdated = pipeline("outdated");
        poller = poller("watched_poller");
        restartedPoller = poller("watched_restarted_poller");
        copier = copier("watched_copier");

        far.source().set("database.port", slowDatabase.port());
        slow.sink().set("connection.url", url(slowSearch));
        Stream.of(cutOff.source(), poller, restartedPoller)
                .forEach(side -> side.set("database.port", lostDatabase.port()));
        Stream.of(cutOff.sink(), stalled.sink(), copier).forEach(side -> side.set("connection.url", url(lostSearch)));
        strict.sink().set("behavior.on.rejection", "fail");
        tolerant.sink().set("errors.tolerance", "all");
        tolerant.source()
                .settings()
                .putAll(Map.of(
                        "errors.tolerance", "all",
                        "transforms", "date",
                        "transforms.date.type", "dev.millrace.transforms.ConvertDate",
                        "transforms.date.tables", ".*\\.busy",
                        "transforms.date.fields", "seen",
                        "transforms.date.from", "iso8601"));
    }

    /** The sink that {@code millrace verify} is to watch. */
    Connector verifiedSink() {
        return deleted.sink().connector();
    }

    void startHealthy() {
        pipelines.stream()
                .map(pipeline -> Meanwhile.run(() -> {
                    pipeline.sql(TABLES);
                    pipeline.launch();
                    pipeline.awaitDocuments("busy", 3);
                    pipeline.awaitDocuments("idle", 200);
                }))
                .toList()
                .forEach(Meanwhile::await);
        Stream.of(poller, restartedPoller, copier).forEach(AlertCauses::apply);
    }

    /** Returns the alerts that must fire while {@link #keepWriting} is called. */
    List<String> causeAll() {
        changeSettings();
        spoilRows();
        spoilIndices();
        spoilLinks();
        return expected;
    }

    void keepWriting() {
        writes++;
        Stream.of(healthy, slow, stalled, rejecting, blocked, deleted)
                .forEach(pipeline -> pipeline.sql("UPDATE busy SET n = n + 1 WHERE id = 1"));
        // The binlog has no row events for the new column's values, so each ALTER starts a pass.
        stalled.sql("ALTER TABLE busy ADD c" + writes + " INT NOT NULL DEFAULT 1");
    }

    /** A pattern for the alerts that must be silent among all these troubles. */
    String falseAlarms() {
        return ".*%s.*|MillraceSinkStalled (%s|%s)-sink|MillraceSinkStuck .*-sink"
                .formatted(healthy.name(), blocked.name(), slow.name());
    }

    @Override
    public void close() {
        Stream.of(slowDatabase, slowSearch, lostDatabase, lostSearch).forEach(Proxy::close);
    }

    private void changeSettings() {
        rejecting.source().set("snapshot.max.rows.per.second", 1);
        rejecting.source().set("reread.tables", ".*\\.idle");
        apply(rejecting.source());
        expect("MillracePassSlow", rejecting.source());
        for (Side loader : List.of(poller("watched_loading_poller"), copier("watched_loading_copier"))) {
            loader.set("snapshot.max.rows.per.second", 1);
            apply(loader);
            expect("MillracePassSlow", loader);
        }

        // The new mapping needs a pass, which nobody asks for.
        outdated.sink().set("mapping.overrides", "{\"code\": {\"type\": \"keyword\"}}");
        apply(outdated.sink());
        expect("MillraceIndexOutdated", outdated.sink());

        stack.worker().connector("watched_twin").start(rejecting.source().settings());
        expect("MillraceRereadNeeded", rejecting.sink());

        // The broker holds this consumer's first fetch for an hour, although records are waiting.
        Side stuck = new Side(
                stack.worker().connector("watched_stuck"),
                new HashMap<>(healthy.sink().settings()));
        stuck.set("consumer.override.fetch.min.bytes", Integer.MAX_VALUE);
        stuck.set("consumer.override.fetch.max.wait.ms", 3_600_000);
        stuck.set("consumer.override.request.timeout.ms", 3_700_000);
        apply(stuck);
        expect("MillraceSinkStuck", stuck);

        outdated.source().connector().stop();
        expect("MillraceNotRunning", outdated.source());
        stack.worker().request("PUT", "/connectors/" + far.sink().connector().name() + "/pause");
        expect("MillraceNotRunning", far.sink());
    }

    private void spoilRows() {
        rejecting.sql(NOT_A_NUMBER);
        expect("MillraceRowsWaiting", rejecting.sink());
        strict.sql(NOT_A_NUMBER);
        expect("MillraceTaskFailed", strict.sink());
        tolerant.sql(NOT_A_NUMBER);
        expect("MillraceRecordsRejected", tolerant.sink());

        // The transform fails on this row, in the pass as well, so the pass's sweep is held.
        tolerant.sql("UPDATE busy SET seen = 'soon' WHERE id = 3; ALTER TABLE busy ADD b INT NOT NULL DEFAULT 1");
        expect("MillraceRecordsSkipped", tolerant.source());
        expect("MillraceRereadNeeded", tolerant.sink());

        slow.sql("CREATE TABLE keyless (n INT); INSERT INTO keyless VALUES (1)");
        expect("MillraceTableTroubled", slow.source());
        expect("MillracePassesRepeat", stalled.source());
    }

    private void spoilIndices() {
        stack.search().request("PUT", "/" + blocked.index("busy") + "/_block/write");
        expect("MillraceRowsWaiting", blocked.sink());
        stack.search().request("DELETE", "/" + deleted.index("busy"));
        expect("MillraceIndexLost", deleted.sink());
        stack.search().request("DELETE", "/" + deleted.index("idle"));
        expected.add("MillraceIndexDiffers " + deleted.topic("idle"));
    }

    private void spoilLinks() {
        // The slow link needs over a minute for these transactions.
        slowDatabase.slowDown(Duration.ofMillis(250));
        far.sql("UPDATE busy SET n = n + 1, pad = REPEAT('x', 60000);\n".repeat(30));
        expect("MillraceSourceBehind", far.source());
        slowSearch.slowDown(Duration.ofSeconds(3));
        expect("MillraceSinkBehind", slow.sink());

        lostDatabase.refuse();
        expect("MillraceSourceCutOff", cutOff.source());
        expect("MillracePollsStalled", poller);
        stack.worker()
                .request("POST", "/connectors/" + restartedPoller.connector().name() + "/tasks/0/restart");
        expect("MillracePollsNeverBegan", restartedPoller);

        lostSearch.refuse();
        expect("MillraceClusterUnreachable", cutOff.sink());
        expect("MillraceSinkStalled", stalled.sink());
        expect("MillracePollsStalled", copier);
    }

    private void expect(String alert, Side side) {
        expected.add(alert + " " + side.connector().name());
    }

    private Pipeline pipeline(String title) {
        Pipeline pipeline = new Pipeline(stack, "watched_" + title);
        pipeline.source().set("topic.creation.default.partitions", 1);
        pipeline.sink().set("tasks.max", 1);
        pipeline.sink().set("retry.backoff.max.ms", 2000);
        pipeline.sink().set("mapping.overrides", "{\"code\": {\"type\": \"integer\"}}");
        pipeline.patience(PATIENCE);
        pipelines.add(pipeline);
        return pipeline;
    }

    private Side poller(String name) {
        return new Side(
                stack.worker().connector(name),
                Project.examplePollingSource(stack.database(), name, healthy.name() + "\\.idle"));
    }

    private Side copier(String name) {
        return new Side(
                stack.worker().connector(name),
                Project.exampleSearchSource(stack.search(), name, healthy.index("idle")));
    }

    private String url(Proxy proxy) {
        return "http://" + stack.search().host() + ":" + proxy.port();
    }

    private static void apply(Side side) {
        side.connector().start(side.settings());
    }
}
