package dev.millrace.sink;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.millrace.sink.TableHistory.Hold;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a commit says of the tables that it has no room to name. One source task writes all tables of a shared topic, and
 * all shards of a document, so a run that has overtaken another in one of them has done so in all.
 *
 * @param source a hash of that source's {@code topic.prefix}
 * @param tables how many of its tables a task has met in the partition
 * @param run its highest run, whose latest record has {@code lastSeq} and {@code lastMillis}; 0 if none is known
 * @param connector a hash of the name of the connector that has swept most of them, or 0
 * @param troubled how many of the unnamed tables have a problem
 * @param hasOtherSource whether the documents of one of those may belong to another source
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
record TableSummary(
        int source,
        int tables,
        long run,
        long lastSeq,
        long lastMillis,
        int connector,
        int troubled,
        boolean hasOtherSource) {
    static final TableSummary NONE = new TableSummary(0, 0, 0, 0, 0, 0, 0, false);

    /** Returns the history with which an unnamed table goes on. */
    CommitMetadata.Table asTable() {
        Hold hold = hasOtherSource ? Hold.HELD_FOR_OTHER_SOURCE : Hold.NONE;
        return new CommitMetadata.Table(run, lastSeq, lastMillis, connector, hold, false, 0, null);
    }

    /** Adds the tables that the task has met. Once it has met all, they alone count, so that the run can come down. */
    TableSummary withRuns(int ofSource, Collection<CommitMetadata.Table> met) {
        Stream<CommitMetadata.Table> unmet = met.size() < tables ? Stream.of(asTable()) : Stream.empty();
        CommitMetadata.Table highest = Stream.concat(unmet, met.stream())
                .max(Comparator.comparingLong(CommitMetadata.Table::run)
                        .thenComparingLong(CommitMetadata.Table::lastSeq))
                .orElse(asTable());
        int usual = met.stream()
                .filter(table -> table.connector() != 0)
                .collect(Collectors.groupingBy(CommitMetadata.Table::connector, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(connector);
        return new TableSummary(
                ofSource,
                Math.max(tables, met.size()),
                highest.run(),
                highest.lastSeq(),
                highest.lastMillis(),
                usual,
                troubled,
                hasOtherSource);
    }

    /** Adds the problems of the tables that a commit leaves out. They may be among those that are counted already. */
    TableSummary withProblemsOf(Collection<CommitMetadata.Table> unnamed) {
        long count = unnamed.stream().filter(CommitMetadata.Table::hasProblem).count();
        return withTroubled(
                Math.max(troubled, (int) count),
                hasOtherSource || unnamed.stream().anyMatch(CommitMetadata.Table::mayHaveOtherSource));
    }

    TableSummary withOneMended() {
        return withTroubled(Math.max(0, troubled - 1), hasOtherSource && troubled > 1);
    }

    /** Returns the unnamed tables' problem with its remedy, or an empty string. */
    String problem() {
        return troubled == 0
                ? ""
                : "The sweeps of " + troubled + " more tables are held, or two sources have written them. They are too"
                        + " many for the sink to keep their names, and its earlier log has the cause. Mend that, and name"
                        + " all tables of this topic in the source's reread.tables.";
    }

    private TableSummary withTroubled(int count, boolean otherSource) {
        return new TableSummary(source, tables, run, lastSeq, lastMillis, connector, count, otherSource);
    }
}
