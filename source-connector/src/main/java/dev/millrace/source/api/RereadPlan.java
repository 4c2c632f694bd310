package dev.millrace.source.api;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.poll.PolledTables;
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
    /** The keys are limited because they go into the connector's settings, and from there into its offset. */
    private static final int MAX_KEYS = 2000;

    private static final int MAX_KEY_CHARS = 100_000;

    private final boolean polls;
    private final Map<TableId, Set<String>> keys = new TreeMap<>();
    private final Set<TableId> passes = new TreeSet<>();
    private int keyCount;
    private int keyChars;

    /** The polling source cannot be asked for single rows, so it always gets passes. */
    public RereadPlan(boolean polls) {
        this.polls = polls;
    }

    /** {@code key} is a JSON object. */
    public void add(TableRows rows, String key) {
        TableId table = rows.id();
        if (polls) {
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
            keyCount -= most.getValue().size();
            keyChars -= most.getValue().stream().mapToInt(String::length).sum();
            passes.add(most.getKey());
            keys.remove(most.getKey());
        }
    }

    public void addAll(TableRows table) {
        passes.add(table.id());
    }

    /** Describes each re-read, as in "read all of shop.orders again". */
    public List<String> steps() {
        List<String> steps = new ArrayList<>();
        keys.forEach((table, some) -> steps.add("read " + some.size() + " rows of " + table + " again"));
        passes.forEach(table -> steps.add("read all of " + table + " again"));
        return steps;
    }

    /** The settings that ask a binlog source for these re-reads. */
    public Map<String, String> settings() {
        String keyList = keys.isEmpty() ? "" : keysSetting(keys);
        String id = "repair-" + UUID.randomUUID();
        return Map.of("reread.keys", keyList, "reread.tables", tablesSetting(passes), "reread.id", id);
    }

    /** The source partitions whose offsets a polling source must lose, so that it loads and sweeps those tables again. */
    public List<Map<String, String>> partitions(String topicPrefix) {
        // Connect finds an offset by its partition's JSON, so the order of the fields counts.
        return passes.stream()
                .<Map<String, String>>map(
                        table -> new TreeMap<>(Map.of("server", topicPrefix, "table", PolledTables.offsetName(table))))
                .toList();
    }

    /** Escapes each $, since Connect would take a key such as <code>${file:...}</code> for a placeholder. */
    static String keysSetting(Map<TableId, Set<String>> keys) {
        return keys.entrySet().stream()
                .map(table ->
                        TextNode.valueOf(table.getKey().toString()) + ":[" + String.join(",", table.getValue()) + "]")
                .collect(joining(",", "{", "}"))
                .replace("$", "\\u0024");
    }

    /** Writes patterns that match only these names, with any comma in a name escaped. */
    static String tablesSetting(Set<TableId> tables) {
        return tables.stream()
                .map(TableId::toString)
                .map(name -> name.codePoints().mapToObj(RereadPlan::literal).collect(joining()))
                .collect(joining(","));
    }

    private static String literal(int character) {
        if (Character.isLetterOrDigit(character) || character == '_') {
            return Character.toString(character);
        }
        return character == '.' ? "\\." : "\\x{" + Integer.toHexString(character) + "}";
    }
}
