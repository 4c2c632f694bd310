package dev.millrace.chaos;

import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Server;
import dev.millrace.testbed.Topics;
import dev.millrace.testbed.Wait;
import dev.millrace.testbed.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** What the faults do. Each method returns when its part of the cluster is whole again. */
record Strike(
        Setup setup,
        Cluster cluster,
        Connectors connectors,
        Workload workload,
        Counters counters,
        SecondWriter secondWriter,
        Timeline timeline,
        Random random) {
    void deal(Fault fault) {
        pass(0, 4);
        timeline.note(fault + " begins");
        fault.action.accept(this);
        timeline.note(fault + " is over");
    }

    Databases databases() {
        return cluster.databases();
    }

    void killWorker() {
        crash(worker());
    }

    /** Mostly for longer than its session, so that it wakes beside its successor. */
    void freezeWorker() {
        Worker worker = worker();
        worker.freeze();
        pass(3, 25);
        worker.thaw();
    }

    void rebalance() {
        int tasks = 2 + random.nextInt(3);
        timeline.note("  the sink gets " + tasks + " tasks, and the source stops for a while");
        connectors.setSinkTasks(tasks);
        connectors.stopSource();
        pass(0, 5);
        connectors.resumeSource();
    }

    void restartBroker() {
        crash(cluster.broker());
    }

    /** The counters' topic is spared, since its check needs each row's records in one partition. */
    void addPartitions() {
        List<String> names = new ArrayList<>(setup.watchedTopics());
        names.add(setup.index("recent"));
        Collections.shuffle(names, random);
        try (Topics topics = new Topics(cluster.broker())) {
            for (String topic : names.subList(0, 3)) {
                int more = 1 + random.nextInt(2);
                timeline.note("  " + topic + " gains " + more);
                Time.insist(() -> topics.growTo(topic, topics.partitions(topic) + more));
                pass(0, 2);
            }
        }
    }

    void restartSearch() {
        crash(cluster.search());
    }

    /** No other fault strikes the search node meanwhile, so each write gets its answer. */
    void writeBesideTheSink() {
        for (int left = 100 + random.nextInt(200); left > 0; left--) {
            secondWriter.writeOnce(random);
            Time.pass(Duration.ofMillis(30));
        }
    }

    void restartDatabase() {
        Database primary = databases().primary();
        primary.kill();
        pass(0, 5);
        workload.pausedFor(() -> {
            primary.restart();
            workload.mend();
        });
    }

    /** In the middle of messages, and then for a while altogether. */
    void cut(Proxy address) {
        for (int cuts = 0; cuts < 5; cuts++) {
            address.cutAfter(random.nextInt(5000));
            pass(0, 2);
        }
        address.refuse();
        pass(0, 4);
        address.heal();
    }

    /** What was held back either arrives late or never. */
    void stall(Proxy address) {
        address.stall();
        pass(2, 14);
        if (random.nextBoolean()) {
            timeline.note("  the stalled connections stay silent");
            address.silence();
        }
        address.heal();
    }

    /** While the source is cut off, so that it loses its position. */
    void purgeBinlog() {
        databases().address().refuse();
        pass(1, 5);
        databases().purgeBinlog();
        databases().address().heal();
    }

    void promoteReplica() {
        if (random.nextBoolean()) {
            workload.pausedFor(() -> {
                databases().awaitReplica();
                handOver(databases().detachReplica(), databases()::failOver);
            });
        } else {
            timeline.note("  the replica falls behind, and the primary's last transactions will be lost");
            Database promoted = databases().detachReplica();
            pass(1, 5);
            databases().primary().kill();
            workload.pausedFor(() -> handOver(promoted, databases()::failOver));
        }
        databases().addReplica(workload);
    }

    /** As by DNS: only a new connection shows that the address leads elsewhere. */
    void switchOver() {
        workload.pausedFor(() -> {
            databases().awaitReplica();
            handOver(databases().detachReplica(), databases()::switchOver);
        });
        databases().addReplica(workload);
    }

    /** One pass follows another, so that the faults beside this one strike in the middle of some. */
    void causeSkippingPasses() {
        for (int left = 2 + random.nextInt(4); left > 0; left--) {
            workload.submit(Ledger.STATEMENT_CHANGES);
            pass(1, 4);
        }
    }

    /** The second change may find the first one's rebuild still running, and may take it back. */
    void changeType() {
        List<String> types = new ArrayList<>(new TreeSet<>(MappingCheck.WEIGHT_TYPES.keySet()));
        Collections.shuffle(types, random);
        for (String type : types.subList(0, 2)) {
            timeline.note("  the parcels' weight becomes " + type);
            workload.submit("ALTER TABLE " + Parcels.TABLE + " MODIFY weight " + type);
            pass(0, 8);
        }
    }

    /** The sink then writes two indices until a pass comes, which the {@link Operator} asks for if need be. */
    void changeMapping() {
        String type = Parcels.labelType(connectors).equals("keyword") ? "text" : "keyword";
        timeline.note("  the parcels' label is to be mapped as " + type);
        connectors.changeSink(Map.of(Parcels.OVERRIDES, Parcels.overrides(type)));
        pass(2, 8);
    }

    /** Removing the twin is the first half of the manual's remedy, and the {@link Operator} does the second. */
    void runTwin() {
        counters.excuseRound();
        Connector twin = connectors.startTwin();
        awaitSign(
                "the twin has sent records",
                () -> !twin.offsets().path("offsets").isEmpty());
        pass(0, 10);
        connectors.remove(twin);
    }

    private void handOver(Database promoted, Consumer<Database> moveAddress) {
        timeline.note("  the server on port " + promoted.port() + " takes over");
        counters.failedOver(promoted, workload.ticket());
        moveAddress.accept(promoted);
        workload.mend();
    }

    private Worker worker() {
        boolean withSource = random.nextInt(3) > 0;
        Worker worker = connectors.worker(withSource);
        timeline.note("  the worker on port " + worker.port() + (withSource ? ", with the source" : ""));
        return worker;
    }

    private void crash(Server server) {
        server.kill();
        pass(0, 5);
        server.restart();
    }

    /** Lets a fault last until the source has met it. */
    void awaitTrouble(String table, String kind) {
        awaitSign(
                "the source reports " + table + " as " + kind,
                () -> connectors
                        .sourceOffset()
                        .troubledTables(setup.name(), kind)
                        .contains(table));
    }

    /** A fault beside this one may keep the sign away, so its absence is only noted. */
    void awaitSign(String sign, BooleanSupplier shows) {
        Wait wait = Wait.upTo(Duration.ofSeconds(40)).every(Duration.ofSeconds(1));
        boolean showed =
                Time.refusal(() -> wait.until(sign, () -> Time.isSo(shows))).isEmpty();
        timeline.note(showed ? "  " + sign : "  gave up waiting until " + sign);
    }

    void pass(int fromSeconds, int toSeconds) {
        Time.pass(Duration.ofMillis(random.nextInt(fromSeconds * 1000, toSeconds * 1000)));
    }
}
