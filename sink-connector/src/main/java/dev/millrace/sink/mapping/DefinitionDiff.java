package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * How an index differs from what a target's settings and a table's columns say. A setting or an alias is changed only
 * when its declaration has changed, so that the sink fights neither an operator nor another sink over it.
 */
public final class DefinitionDiff {
    private static final Pattern DYNAMIC = Pattern.compile(
            "index\\.(\\w+_replicas|refresh_interval|gc_deletes|priority|max_\\w+"
                    + "|mapping\\.\\w+\\.limit|(routing\\.(allocation|rebalance)|search|indexing|translog|merge|lifecycle|query|highlight)\\..*)");

    private final IndexMeta meta;
    private final FieldChanges fields;
    private final Map<String, JsonNode> settings;
    private final Map<String, JsonNode> aliases;
    private final boolean changesMeta;

    public DefinitionDiff(
            IndexDescription index, DocumentShape shape, IndexDefinition definition, ColumnEvidence evidence) {
        meta = index.meta();
        String stored = meta.text();
        Map<String, ObjectNode> overrides = definition.overrides().byPath();
        IndexMeta.Declaration before = meta.declared.getOrDefault(definition.declarer(), IndexMeta.Declaration.NONE);
        IndexMeta.Declaration now = new IndexMeta.Declaration(
                overrides.isEmpty() ? 0 : overrides.toString().hashCode(), definition.settings(), definition.aliases());
        fields = new FieldChanges(
                index.mapping(), shape, definition, meta, evidence, now.overrides() != before.overrides());
        settings = changes(before.settings(), now.settings());
        settings.entrySet()
                .removeIf(change -> change.getValue().isNull()
                        ? index.setting(change.getKey()).isMissingNode()
                        : change.getValue().equals(index.setting(change.getKey())));
        aliases = changes(before.aliases(), now.aliases());
        if (!now.equals(before)) {
            meta.declared.put(definition.declarer(), now);
        }
        if (fields.followsColumns) {
            meta.mappedAt.put(evidence.table(), evidence.seq());
        }
        if (definition.keepsDeleted()) {
            meta.archives.putIfAbsent(evidence.table(), definition.declarer());
        } else {
            meta.archives.remove(evidence.table(), definition.declarer());
        }
        changesMeta = !meta.text().equals(stored);
    }

    public boolean isEmpty() {
        return !changesMeta && changes().isEmpty();
    }

    public IndexChanges changes() {
        return new IndexChanges(settings, fields.byPath, Map.of(), false);
    }

    /** The aliases to set, with a null for each that is to go. */
    public Map<String, JsonNode> aliases() {
        return aliases;
    }

    /** The index's notes as they are once the changes are made. */
    public IndexMeta meta() {
        return meta;
    }

    /** Returns false where only the server can tell. */
    public boolean needsNewIndex() {
        return fields.needsNewIndex;
    }

    /** Whether the existing documents must be indexed again, even if the server takes the changes in place. */
    public boolean needsPass() {
        return fields.needsPass;
    }

    /** A forecast for the command. The sink asks the server, which knows more settings that it can change in place. */
    public boolean changesStaticSetting() {
        return !settings.keySet().stream().allMatch(DYNAMIC.asMatchPredicate());
    }

    public boolean followsSettings() {
        return fields.followsOverrides || !settings.isEmpty();
    }

    public boolean followsColumns() {
        return fields.followsColumns;
    }

    /** Whether the record is from before a change of type that the index has followed already. */
    public boolean isOutdated() {
        return fields.isOutdated;
    }

    /** The overrides and column types that the index does not follow, each with the remedy. */
    public List<String> misfits() {
        return fields.misfits;
    }

    private static Map<String, JsonNode> changes(Map<String, JsonNode> before, Map<String, JsonNode> now) {
        Map<String, JsonNode> changes = new TreeMap<>();
        before.keySet().forEach(name -> changes.put(name, NullNode.getInstance()));
        changes.putAll(now);
        changes.entrySet().removeIf(change -> change.getValue().equals(before.get(change.getKey())));
        return changes;
    }
}
