package dev.millrace.sink;

import dev.millrace.core.Origin;
import dev.millrace.core.TopicNaming;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The histories of one partition's tables. A commit names some 30 of them, and has a {@link TableSummary} for the rest. */
final class TableHistories {
    private static final Pattern ORIGIN = Pattern.compile("(.*)\\.([^.]*)\\.([^.]*)");
    private static final Pattern SHARD = Pattern.compile("(.*)\\.([^.]*?)" + Origin.BEFORE_SHARD + "(.+)");

    private final Map<String, TableHistory> byName = new HashMap<>();
    private final Map<Origin, TableHistory> byOrigin = new HashMap<>();

    /** The tables that this task has met, and that the summary's run stands for. */
    private final List<TableHistory> summarized = new ArrayList<>();

    private final boolean isShared;
    private final long startOffset;
    private TableSummary inherited;
    private int source;

    TableHistories(String topic, CommitMetadata saved, long startOffset) {
        this.startOffset = startOffset;
        isShared = TopicNaming.isShared(topic);
        inherited = saved.summary();
        source = inherited.source();
        saved.tables().forEach((name, table) -> byName.put(name, new TableHistory(name, table, startOffset)));
    }

    TableHistory of(Origin origin) {
        return byOrigin.computeIfAbsent(origin, this::meet);
    }

    Collection<TableHistory> all() {
        return byName.values();
    }

    /** Whether each table has been sent whole from this offset on. A shared topic may have tables that nobody has met. */
    boolean areWholeFrom(long offset) {
        return !isShared && !byName.isEmpty() && all().stream().allMatch(table -> table.isWholeFrom(offset));
    }

    /** The tables that earlier commits name. A name does not show where its parts end, so a dot in the last two misleads. */
    List<Origin> likelyOrigins() {
        List<Origin> origins = new ArrayList<>();
        byName.forEach((name, table) -> {
            String db = table.shardDb;
            Matcher parts = (db == null ? ORIGIN : SHARD).matcher(name);
            if (parts.matches()) {
                origins.add(
                        db == null
                                ? new Origin(parts.group(1), parts.group(2), parts.group(3))
                                : new Origin(parts.group(1), db, parts.group(2), parts.group(3)));
            }
        });
        return origins;
    }

    /** Notes that a pass which an operator asked for has been swept. */
    void noteMended() {
        inherited = inherited.withOneMended();
    }

    /** Returns some table's problem with its remedy, or an empty string. */
    String problem() {
        return all().stream()
                .map(TableHistory::problem)
                .filter(problem -> !problem.isEmpty())
                .findFirst()
                .orElseGet(inherited::problem);
    }

    /** How many tables have a problem that an earlier task could not name. */
    int unnamedProblems() {
        return inherited.troubled();
    }

    /** Returns the tables for a commit at this offset. Not all may fit, so problems come first, and then the latest. */
    Map<String, CommitMetadata.Table> saveAt(long offset) {
        List<Map.Entry<String, CommitMetadata.Table>> tables = new ArrayList<>();
        byName.forEach((name, table) -> table.saveAt(offset).ifPresent(state -> tables.add(Map.entry(name, state))));
        tables.sort(Map.Entry.comparingByValue(Comparator.comparing(CommitMetadata.Table::hasProblem)
                .thenComparingLong(CommitMetadata.Table::lastSeq)
                .reversed()));
        Map<String, CommitMetadata.Table> saved = new LinkedHashMap<>();
        tables.forEach(table -> saved.put(table.getKey(), table.getValue()));
        return saved;
    }

    TableSummary summaryAt(long offset) {
        return inherited.withRuns(
                source,
                summarized.stream()
                        .flatMap(table -> table.saveAt(offset).stream())
                        .toList());
    }

    private TableHistory meet(Origin origin) {
        // Tables that a transform has routed into one topic may come from several tasks, each with runs of its own.
        boolean hasOneTask = isShared || !origin.shard().isEmpty();
        source = source == 0 && hasOneTask ? origin.name().hashCode() : source;
        boolean isSummarized = hasOneTask && source == origin.name().hashCode();
        TableHistory table = byName.computeIfAbsent(
                origin.toString(),
                name -> isSummarized && inherited.run() > 0
                        ? new TableHistory(name, inherited.asTable(), startOffset)
                        : new TableHistory(name));
        table.shardDb = origin.shard().isEmpty() ? null : origin.db();
        if (isSummarized) {
            summarized.add(table);
        }
        return table;
    }
}
