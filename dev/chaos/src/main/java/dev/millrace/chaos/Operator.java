package dev.millrace.chaos;

import dev.millrace.testbed.Tables;
import dev.millrace.testbed.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;

/**
 * Does at rest what the manual asks of an operator: it names the tables of the connectors' reports in
 * {@code reread.tables}. By then every fault is mended, and the source reads the right server.
 */
final class Operator {
    /** A re-read would hide a mistake, so there is no operator without one of these. */
    private static final Set<Fault> CAUSES = EnumSet.of(
            Fault.EMPTY_SERVER,
            Fault.ADD_PARTITIONS,
            Fault.REJECT_ROWS,
            Fault.CHANGE_MAPPING,
            Fault.TWIN_CONNECTOR,
            Fault.JUMP_CLOCK);

    private static final List<Pattern> SINK_REPORTS = List.of(
            Pattern.compile("A sweep of \\S*\\.(\\w+) is held"),
            Pattern.compile("out of order, have written \\S*\\.(\\w+),"),
            // The other tables' indices change only by DDL, which must bring its own pass.
            Pattern.compile("waits for a pass of \\S*\\.(" + Parcels.TABLE + ")\\b"));

    /** Many a report ends by itself within this time. */
    private static final Duration HESITATION = Duration.ofSeconds(10);

    private static final Duration BETWEEN_REQUESTS = Duration.ofMinutes(1);

    private final Setup setup;
    private final Cluster cluster;
    private final Connectors connectors;
    private final Counters counters;
    private final Timeline timeline;
    private Optional<Instant> actsAt = Optional.empty();
    /** What the offset said before the latest request. It says something else once the source has taken that up. */
    private Optional<String> replacedRequest = Optional.empty();

    private int requests;

    Operator(Setup setup, Cluster cluster, Connectors connectors, Counters counters, Timeline timeline) {
        this.setup = setup;
        this.cluster = cluster;
        this.connectors = connectors;
        this.counters = counters;
        this.timeline = timeline;
    }

    /** Acts on the reports if it is time to, and returns what it still waits for. */
    Optional<String> attend() {
        if (Collections.disjoint(setup.faults(), CAUSES)) {
            return Optional.empty();
        }
        SourceOffset offset = connectors.sourceOffset();
        if (offset.tablesPending() < 0 || replacedRequest.equals(Optional.of(offset.request()))) {
            return Optional.of("The source has stored no offset under its present settings.");
        }
        NavigableSet<String> tables = reportedTables(offset);
        if (tables.isEmpty()) {
            actsAt = Optional.empty();
            return Optional.empty();
        }
        Instant now = Instant.now();
        if (actsAt.isEmpty()) {
            actsAt = Optional.of(now.plus(HESITATION));
        } else if (now.isAfter(actsAt.get()) && !setup.sabotage().contains(Sabotage.IDLE_OPERATOR)) {
            timeline.note("  the operator asks for a re-read of " + tables);
            reread(tables.stream().map(this::pattern).toList(), offset);
            actsAt = Optional.of(now.plus(BETWEEN_REQUESTS));
        }
        return Optional.of("The connectors still report " + tables + ".");
    }

    /** An abort loses records that the source counts as sent, and may bring others twice, so all tables are read again. */
    void endHangingTransactions() {
        List<TopicPartition> partitions = HangingTransactions.abort(cluster.broker());
        if (!partitions.isEmpty()) {
            timeline.note("  the operator aborts the transactions that Kafka left hanging in " + partitions);
            counters.excuseRound();
            reread(List.of(".*"), connectors.sourceOffset());
        }
    }

    int requests() {
        return requests;
    }

    /** The tables and documents that the sink's commits name for a re-read. {@code millrace status} shows these texts. */
    static List<String> namedIn(List<String> commits) {
        String text = String.join("\n", commits);
        return SINK_REPORTS.stream()
                .flatMap(report -> report.matcher(text).results())
                .map(match -> match.group(1))
                .toList();
    }

    private void reread(List<String> patterns, SourceOffset offset) {
        replacedRequest = Optional.of(offset.request());
        connectors.reread(patterns, ++requests);
    }

    private NavigableSet<String> reportedTables(SourceOffset offset) {
        // A missing table that is on the server again needs nobody's help.
        NavigableSet<String> tables = offset.troubledTables(setup.name(), "missing");
        Tables.in(cluster.databases().primary(), setup.name()).forEach(tables::remove);
        // A pass that is still to come may end the sink's report.
        if (offset.tablesPending() == 0) {
            try (Topics topics = new Topics(cluster.broker())) {
                tables.addAll(namedIn(topics.commitMetadata(connectors.sinkGroup())));
            }
        }
        return tables;
    }

    /** A document has no database in its name. */
    private String pattern(String table) {
        return table.startsWith("doc_") ? table : setup.name() + "\\." + table;
    }
}
