package dev.millrace.cli.repair;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.poll.PolledRows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;

/** The rows that one source is to send again: by key while they are few, and otherwise in a pass. */
public final class RereadPlan {
    /** The keys go into the connector's settings, and from there into its offset. */
    private static final int MAX_KEYS = 2000;

    private static final int MAX_KEY_CHARS = 100_000;

    private final PipelineSource source;
    private final Map<TableId, Set<String>> keys = new TreeMap<>();
    private final Set<TableId> passes = new TreeSet<>();
    private int keyCount;
    private int keyChars;

    public RereadPlan(PipelineSource source) {
        this.source = source;
    }

    /** {@code key} is a JSON object. The polling source cannot be asked for single rows. */
    void add(TableId table, String key) {
        if (source.polls()) {
            passes.add(table);
        }
        if (passes.contains(table)
                || !keys.computeIfAbsent(table, unused -> new LinkedHashSet<>()).add(key)) {
            return;
        }
        keyCount++;
        keyChars += key.length();
        while (keyCount > MAX_KEYS || keyChars > MAX_KEY_CHARS) {
            Map.Entry<TableId, Set<String>> most =
                    Collections.max(keys.entrySet(), Map.Entry.comparingByValue((a, b) -> a.size() - b.size()));
            TableId largest = most.getKey();
            keyCount -= most.getValue().size();
            keyChars -= most.getValue().stream().mapToInt(String::length).sum();
            passes.add(largest);
            keys.remove(largest);
        }
    }

    public void addAll(TableId table) {
        passes.add(table);
    }

    List<String> steps() {
        List<String> steps = new ArrayList<>();
        keys.forEach((table, some) ->
                steps.add("have " + source.definition() + " read " + some.size() + " rows of " + table + " again"));
        passes.forEach(table -> steps.add("have " + source.definition() + " read all of " + table + " again"));
        return steps;
    }

    /** Either way restarts the task, whose new run outranks the versions that edits in the index have left. */
    public void ask(ConnectClient connect, Duration patience) {
        String name = source.definition().name();
        if (source.polls()) {
            reload(connect, name, patience);
            return;
        }
        // Only these settings are sent, so the others keep their placeholders for secrets.
        Map<String, String> request = Map.of(
                "reread.keys",
                keys.isEmpty() ? "" : keysSetting(keys),
                "reread.tables",
                tablesSetting(passes),
                "reread.id",
                "repair-" + UUID.randomUUID());
        connect.patch(name, request);
        source.noteChanged(request);
    }

    /** Connect would take a value such as <code>${file:...}</code> for a placeholder. */
    static String keysSetting(Map<TableId, Set<String>> keys) {
        return keys.entrySet().stream()
                .map(table ->
                        TextNode.valueOf(table.getKey().toString()) + ":[" + String.join(",", table.getValue()) + "]")
                .collect(joining(",", "{", "}"))
                .replace("$", "\\u0024");
    }

    /** Patterns that match these names alone, and hold no comma of their own. */
    static String tablesSetting(Set<TableId> tables) {
        return tables.stream()
                .map(table -> table.toString()
                        .codePoints()
                        .mapToObj(RereadPlan::literal)
                        .collect(joining()))
                .collect(joining(","));
    }

    private static String literal(int character) {
        if (Character.isLetterOrDigit(character) || character == '_') {
            return Character.toString(character);
        }
        return character == '.' ? "\\." : "\\x{" + Integer.toHexString(character) + "}";
    }

    /** A table without an offset loads again, and is then swept. */
    private void reload(ConnectClient connect, String name, Duration patience) {
        connect.stop(name);
        try {
            connect.alterOffsets(
                    name,
                    passes.stream()
                            .map(table -> new ConnectClient.Offset(PolledRows.partition(source.prefix(), table), null))
                            .toList());
        } finally {
            connect.resume(name);
        }
        if (!Waiting.upTo(patience, () -> connect.healthyState(name).isRunning())) {
            throw new CommandException(name + " does not start again. See the worker's log.");
        }
    }
}
