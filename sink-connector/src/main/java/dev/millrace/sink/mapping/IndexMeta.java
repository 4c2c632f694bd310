package dev.millrace.sink.mapping;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.sink.api.model.OriginField;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the sink notes in an index's {@code _meta}: which parts of the index it made, and how far a rebuild is. It is
 * stored as one text, so that the server gives it back unchanged.
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public final class IndexMeta {
    /** In {@link #awaited}, this stands for all tables. */
    public static final String ALL_TABLES = "*";

    static final String KEY = "millrace";
    private static final String FORMAT = "1/";

    /** Whether an earlier release wrote the index, and left no note of the fields that it mapped. */
    public boolean adopted;
    /** In an adopted index, the paths that {@code millrace reindex} has named since. */
    public NavigableSet<String> disowned = new TreeSet<>();
    /** The paths that the sink has given their column's default mapping. */
    public NavigableSet<String> columns = new TreeSet<>();

    public NavigableMap<String, AppliedOverride> overrides = new TreeMap<>();
    /** What each declarer's settings said when the index last followed them. */
    public NavigableMap<String, Declaration> declared = new TreeMap<>();
    /** For each table, the seq of the last record that changed the mapping. An earlier record must not change it back. */
    public NavigableMap<String, Long> mappedAt = new TreeMap<>();
    /** For each table, the fields that the sink's transforms have hidden in its rows. */
    public NavigableMap<String, Hidden> hidden = new TreeMap<>();
    /** Rises with each change that the existing documents have yet to follow. Writes meanwhile carry it. */
    public long revision;
    /** The tables whose documents must all be written again under this revision. */
    public NavigableSet<String> awaited = new TreeSet<>();
    /** The tables whose deleted rows stay, so that no pass renews all their documents, each with its declarer. */
    public NavigableMap<String, String> archives = new TreeMap<>();
    /** This is set in a successor, until it has been swapped in. */
    public @Nullable Rebuild rebuild;
    /** When a successor took this index's place, if the index is to be deleted. */
    public long retiredMillis;

    /** {@code otherwise} is the mapping that the field gets when the override is removed, if it is a column. */
    public record AppliedOverride(
            String declarer, JsonNode mapping, @Nullable ObjectNode otherwise) {}

    /** {@code overrides} is a hash. */
    public record Declaration(int overrides, Map<String, JsonNode> settings, Map<String, JsonNode> aliases) {
        static final Declaration NONE = new Declaration(0, Map.of(), Map.of());
    }

    /** {@code seq} is that of the record which showed them. */
    public record Hidden(long seq, Set<String> fields) {
        static final Hidden NONE = new Hidden(0, Set.of());
    }

    /** The state of a rebuild. */
    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    public static final class Rebuild {

        public String oldUuid = "";
        public boolean wasHidden;
        /** The old index's fields at the start. Those that it gains later are added to the successor. */
        public NavigableSet<String> oldFields = new TreeSet<>();
        /** The declarers and the tables whose changes need the new index. */
        public NavigableSet<String> causes = new TreeSet<>();
        /** Names the options of the {@code millrace reindex} that asked for it. Only that command then swaps. */
        public @Nullable String request;
        /** If there are any, the documents of all other tables and programs are left behind. */
        public NavigableSet<String> onlyTables = new TreeSet<>();
        /** Names the attempt at a swap that may have blocked the old index's writes. */
        public @Nullable String swap;
    }

    static IndexMeta of(JsonNode mapping) {
        JsonNode stored = mapping.path("_meta").path(KEY);
        if (stored.isMissingNode()) {
            IndexMeta meta = new IndexMeta();
            meta.adopted = OriginMapping.isComplete(mapping.path("properties").path(OriginField.NAME));
            return meta;
        }
        try {
            return Json.MAPPER.readValue(stored.asText().replaceFirst("^" + FORMAT, ""), IndexMeta.class);
        } catch (JsonProcessingException e) {
            throw new SearchException(
                    "A later release wrote _meta." + KEY
                            + " in the index's mapping. Install that release again, or write to a new index.",
                    400,
                    MissingNode.getInstance());
        }
    }

    /** Returns a body for {@code PUT _mapping}. That replaces all of {@code _meta}, so the user's entries are repeated. */
    public ObjectNode request(JsonNode mapping) {
        ObjectNode request = Json.MAPPER.createObjectNode();
        ObjectNode meta = request.putObject("_meta");
        mapping.path("_meta").forEachEntry(meta::set);
        meta.put(KEY, text());
        return request;
    }

    /** Takes over another index's notes on some fields. */
    public void inherit(IndexMeta other, Predicate<String> paths) {
        other.columns.stream().filter(paths).forEach(columns::add);
        other.overrides.keySet().stream().filter(paths).forEach(path -> overrides.put(path, other.overrides.get(path)));
        other.mappedAt.forEach((table, seq) -> mappedAt.merge(table, seq, Math::max));
    }

    /** Makes the index wait until these tables' documents have been written again. */
    public void await(Collection<String> tables) {
        revision++;
        awaited.addAll(tables);
    }

    /** Whether an earlier release may have mapped this field. */
    boolean mayAdopt(String path) {
        return adopted && disowned.stream().noneMatch(field -> (path + ".").startsWith(field + "."));
    }

    String text() {
        return FORMAT + Json.MAPPER.valueToTree(this);
    }
}
