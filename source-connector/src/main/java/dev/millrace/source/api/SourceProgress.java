package dev.millrace.source.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.merge.BinlogCheckpoint;
import dev.millrace.source.binlog.merge.BinlogOffsets;
import dev.millrace.source.binlog.merge.PassProgress;
import dev.millrace.source.binlog.merge.RereadRequest;
import dev.millrace.source.binlog.merge.StoredTableState;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.poll.PolledTables;
import dev.millrace.source.poll.engine.PollOffsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a source's committed offsets say of its progress. */
public final class SourceProgress {
    private static final String SNAPSHOT_MODE = "snapshot.mode";

    private final UnaryOperator<String> settings;
    private final Optional<BinlogCheckpoint> checkpoint;
    /** The offsets of a source that polls, by the name of the table or index. */
    private final Map<String, JsonNode> polled = new TreeMap<>();
    /** A polled table that has left the settings keeps its last offset, but is not in this list. */
    private final List<String> selected = new ArrayList<>();

    /**
     * @param offsets the array that Connect's REST API gives
     * @param settings gives the text of each of the source's settings, or ""
     */
    public SourceProgress(JsonNode offsets, UnaryOperator<String> settings, boolean readsBinlog) {
        this.settings = settings;
        String prefix = settings.apply(EmitSettings.TOPIC_PREFIX);
        Map<String, String> binlogOffset = new HashMap<>();
        for (JsonNode entry : offsets) {
            JsonNode partition = entry.path("partition");
            JsonNode offset = entry.path("offset");
            // Offsets outlive a change of the prefix or of the connector's class.
            if (!partition.path("server").asText().equals(prefix) || readsBinlog != (partition.size() == 1)) {
                continue;
            }
            if (readsBinlog) {
                offset.forEachEntry((name, value) -> binlogOffset.put(name, value.asText()));
            } else if (partition.has("list_of")) {
                selected.addAll(PollOffsets.readNames(offset.path("names").asText("[]")));
            } else if (offset.isObject()) {
                polled.put(
                        partition.path("table").asText(partition.path("index").asText()), offset);
            }
        }
        checkpoint = binlogOffset.isEmpty() ? Optional.empty() : Optional.of(BinlogOffsets.parse(binlogOffset));
    }

    public int tableCount() {
        return tableStates().size() + (int) polledOffsets().count();
    }

    /** How many tables have a load or a pass to finish. */
    public int pendingCount() {
        return (int)
                (tableStates().values().stream().filter(SourceProgress::hasPass).count()
                        + polledOffsets().filter(SourceProgress::hasPass).count());
    }

    public boolean isPending(TableRows table) {
        return hasPass(stateOf(table)) || hasPass(polledOffset(table));
    }

    /** Whether the table has its first load to finish, as it has before the source's first offset too. */
    public boolean isLoading(TableRows table) {
        StoredTableState state = stateOf(table);
        JsonNode offset = polledOffset(table);
        return (!tableStates().containsKey(table.id()) && offset.isMissingNode())
                || state.wanted() == RereadReason.FIRST_LOAD
                || (state.pass() != null && state.pass().isLoad())
                || offset.path("pass").asText().equals("load");
    }

    /** Why the binlog source is to begin a pass over the table, if it is. */
    public Optional<String> whyPassIsWanted(TableRows table) {
        return Optional.ofNullable(stateOf(table).wanted()).map(RereadReason::explanation);
    }

    /** How many rows the table's unfinished pass has read. */
    public long rowsRead(TableRows table) {
        PassProgress pass = stateOf(table).pass();
        return pass != null ? pass.rows() : polledRows(polledOffset(table));
    }

    /** How many rows all unfinished passes have read. */
    public long rowsRead() {
        return polledOffsets().mapToLong(SourceProgress::polledRows).sum()
                + tableStates().values().stream()
                        .map(StoredTableState::pass)
                        .filter(Objects::nonNull)
                        .mapToLong(PassProgress::rows)
                        .sum();
    }

    /** Whether a source with these settings is to send the changes that are committed from now on. */
    public static boolean followsChanges(UnaryOperator<String> settings) {
        return !settings.apply(SNAPSHOT_MODE).equalsIgnoreCase("initial_only");
    }

    /** Whether it is to send the rows that a table had before it was captured. */
    public static boolean loadsRows(UnaryOperator<String> settings) {
        return !settings.apply(SNAPSHOT_MODE).equalsIgnoreCase("no_data");
    }

    private static long polledRows(JsonNode offset) {
        return hasPass(offset) ? offset.path("pass_rows").asLong() : 0;
    }

    /** The seq at which the binlog source's pass over this table began, if that pass has sent rows. */
    public Optional<Long> passStart(TableRows table) {
        return Optional.ofNullable(stateOf(table).pass())
                .filter(pass -> pass.cursor() != null)
                .map(pass -> pass.below());
    }

    /** The cause and the remedy for each table that the source leaves out. */
    public List<String> troubles() {
        return Stream.concat(
                        tableStates().values().stream().map(state -> Objects.toString(state.trouble(), "")),
                        selected.stream()
                                .map(polled::get)
                                .filter(SourceProgress::isLive)
                                .map(offset -> offset.path("trouble").asText()))
                .filter(trouble -> !trouble.isEmpty())
                .distinct()
                .sorted()
                .toList();
    }

    /** Whether a binlog source has yet to take up the re-reads that its settings ask for. */
    public boolean hasUnseenRequest() {
        String asked = RereadRequest.of(
                        settings.apply("reread.tables"), settings.apply("reread.keys"), settings.apply("reread.id"))
                .digest();
        return !asked.isEmpty()
                && checkpoint.filter(stored -> !stored.request().equals(asked)).isPresent();
    }

    Optional<BinlogCheckpoint> checkpoint() {
        return checkpoint;
    }

    Map<TableId, StoredTableState> tableStates() {
        return checkpoint.map(stored -> stored.tables().byId()).orElse(Map.of());
    }

    StoredTableState stateOf(TableRows table) {
        return tableStates().getOrDefault(table.id(), StoredTableState.NEW);
    }

    JsonNode polledOffset(TableRows table) {
        return polled.getOrDefault(PolledTables.offsetName(table.id()), MissingNode.getInstance());
    }

    private Stream<JsonNode> polledOffsets() {
        return polled.values().stream().filter(SourceProgress::isLive);
    }

    private static boolean isLive(@Nullable JsonNode offset) {
        return offset != null && !offset.path("gone").asBoolean();
    }

    static boolean hasPass(StoredTableState state) {
        return state.wanted() != null || state.pass() != null;
    }

    private static boolean hasPass(JsonNode offset) {
        return isLive(offset) && !offset.path("pass").asText().isEmpty();
    }
}
