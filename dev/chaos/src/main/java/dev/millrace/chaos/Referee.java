package dev.millrace.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.chaos.Audit.Difference;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Topics;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Once writes have stopped, lets the pipeline catch up and holds the indices against the tables. */
final class Referee {
    private static final Duration STEADY = Duration.ofSeconds(1);
    private static final Wait A_WHILE = Wait.upTo(Duration.ofSeconds(40)).every(Time.LONG.interval());
    private static final int EXAMPLES = 10;

    private final Setup setup;
    private final Cluster cluster;
    private final Connectors connectors;
    private final Supervisor supervisor;
    private final Operator operator;
    private final SecondWriter secondWriter;
    private final Timeline timeline;
    private int fences;
    private List<Difference> differences = List.of();

    Referee(
            Setup setup,
            Cluster cluster,
            Connectors connectors,
            Supervisor supervisor,
            Operator operator,
            SecondWriter secondWriter,
            Timeline timeline) {
        this.setup = setup;
        this.cluster = cluster;
        this.connectors = connectors;
        this.supervisor = supervisor;
        this.operator = operator;
        this.secondWriter = secondWriter;
        this.timeline = timeline;
    }

    /** Returns how many documents were right, or throws a {@link Finding}. */
    int requireEqual(Duration patience) {
        Database database = cluster.databases().primary();
        database.run("INSERT INTO " + setup.name() + ".fence VALUES (" + ++fences + ")");
        Audit audit = Audit.of(database, setup, secondWriter);
        // A report may come only after the pipeline has caught up, and its remedy then needs time of its own.
        do {
            catchUp();
            compare(audit, patience);
        } while (!differences.isEmpty() || isReported());
        return audit.documents();
    }

    /** Throws a {@link Finding} if the watch has ever missed a document. */
    void requireNoLoss(MissingDocumentWatch watch) {
        List<Difference> losses = watch.losses();
        if (!losses.isEmpty()) {
            differences = losses;
            keepEvidence();
            throw new Finding("A row that has existed throughout had no document: " + losses.get(0));
        }
    }

    /** Waits until the indices are right, or the operator has something to do. */
    private void compare(Audit audit, Duration patience) {
        Wait wait = Wait.upTo(patience).steadyFor(STEADY).every(STEADY);
        Time.refusal(() -> wait.until("the indices are right", () -> isRight(audit) || isReported()))
                .ifPresent(reason -> {
                    keepEvidence();
                    throw new Finding(differences.isEmpty() ? reason : report());
                });
    }

    private boolean isReported() {
        return operator.attend().isPresent();
    }

    private void catchUp() {
        Time.refusal(() -> Time.LONG.every(Duration.ZERO).untilNoProblem(this::lagAfterAWhile))
                .ifPresent(reason -> {
                    throw new Finding("The pipeline never caught up. " + reason);
                });
    }

    /** The logs are long, so they are read only when the wait is. */
    private Optional<String> lagAfterAWhile() {
        if (Time.refusal(() -> A_WHILE.untilNoProblem(this::lag)).isEmpty()) {
            return Optional.empty();
        }
        supervisor.lookIntoLogs();
        operator.endHangingTransactions();
        undoLateStop();
        return lag();
    }

    /** A request to stop that failed during an outage may still take effect, after the one to resume. */
    private void undoLateStop() {
        if (connectors.isSourceStopped()) {
            timeline.note("  a late request has stopped the source, which is resumed");
            connectors.resumeSource();
        }
    }

    private Optional<String> lag() {
        supervisor.look();
        String fence = "/%1$s.%1$s.fence/_doc/%2$d".formatted(setup.name(), fences);
        if (!cluster.search().request("GET", fence).path("found").asBoolean()) {
            return Optional.of("A last write did not arrive.");
        }
        return operator.attend().or(this::pendingTables);
    }

    private Optional<String> pendingTables() {
        int pending = connectors.sourceOffset().tablesPending();
        return pending == 0 ? Optional.empty() : Optional.of("The source's offset has tables_pending = " + pending);
    }

    private boolean isRight(Audit audit) {
        supervisor.look();
        differences = new ArrayList<>(audit.differences(cluster.search()));
        if (connectors.wereOffsetsReset()) {
            // The guarantees leave out the documents of a table that was dropped while no offset knew it.
            differences.removeIf(difference -> !audit.byIndex().containsKey(difference.index()));
        }
        differences.addAll(new MappingCheck(setup, cluster, connectors).differences());
        return differences.isEmpty();
    }

    private String report() {
        String counts = differences.stream()
                .collect(Collectors.groupingBy(Difference::kind, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(kind -> kind.getValue() + " " + kind.getKey())
                .collect(Collectors.joining(", "));
        return differences.stream()
                .limit(EXAMPLES)
                .map(Difference::toString)
                .collect(Collectors.joining("\n", "Wrong documents: " + counts + "\n", ""));
    }

    /** The records that led to each wrong index. */
    private void keepEvidence() {
        timeline.keep(
                "differences.txt",
                differences.stream().map(Difference::toString).collect(Collectors.joining("\n")));
        try (Topics topics = new Topics(cluster.broker())) {
            differences.stream().map(Difference::index).distinct().forEach(topic -> {
                StringBuilder text = new StringBuilder();
                topics.read(
                        topic,
                        record -> text.append("%d@%d %s %s%n"
                                .formatted(
                                        record.partition(),
                                        record.offset(),
                                        new String(record.key(), UTF_8),
                                        record.value() == null ? "null" : new String(record.value(), UTF_8))));
                timeline.keep(topic + ".records", text);
            });
        }
    }
}
