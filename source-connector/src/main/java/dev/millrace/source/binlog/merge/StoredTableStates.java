package dev.millrace.source.binlog.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.core.ZippedJson;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.mysql.connection.TableId;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The stored states of all tables. They are one text in the offset, since Connect stores only flat values. */
public final class StoredTableStates {
    public static final StoredTableStates NONE = new StoredTableStates(Map.of(), Map.of());

    /** A checkpoint changes a few of thousands of tables, so it copies all of them only after this many changes. */
    private static final int MAX_RECENT = 128;

    private final Map<TableId, StoredTableState> base;

    /** These states replace those of the base. An empty one removes its table. */
    private final Map<TableId, Optional<StoredTableState>> recent;

    private final Map<TableId, Long> creationTimes;
    private @Nullable Map<TableId, StoredTableState> byId;
    private @Nullable String text;

    public StoredTableStates(Map<TableId, StoredTableState> byId, Map<TableId, Long> creationTimes) {
        // Map.copyOf probes linearly, and the hashes of numbered tables lie side by side.
        this(new HashMap<>(byId), Map.of(), Collections.unmodifiableMap(new HashMap<>(creationTimes)));
    }

    private StoredTableStates(
            Map<TableId, StoredTableState> base,
            Map<TableId, Optional<StoredTableState>> recent,
            Map<TableId, Long> creationTimes) {
        this.base = base;
        this.recent = recent;
        this.creationTimes = creationTimes;
    }

    public synchronized Map<TableId, StoredTableState> byId() {
        if (byId == null) {
            Map<TableId, StoredTableState> all = new HashMap<>(base);
            recent.forEach((id, state) -> all.compute(id, (unused, old) -> state.orElse(null)));
            byId = Collections.unmodifiableMap(all);
        }
        return byId;
    }

    Optional<StoredTableState> get(TableId id) {
        return recent.getOrDefault(id, Optional.ofNullable(base.get(id)));
    }

    /** Returns these states with some replaced or removed. */
    StoredTableStates with(Map<TableId, Optional<StoredTableState>> changes) {
        boolean folds = recent.size() > MAX_RECENT;
        Map<TableId, Optional<StoredTableState>> newer = new HashMap<>(folds ? Map.of() : recent);
        newer.putAll(changes);
        return new StoredTableStates(folds ? byId() : base, newer, creationTimes);
    }

    /** The creation times also cover tables that only joined documents use. */
    public Map<TableId, Long> creationTimes() {
        return creationTimes;
    }

    public StoredTableStates only(Predicate<TableId> captured) {
        Map<TableId, StoredTableState> kept = new HashMap<>(byId());
        kept.keySet().removeIf(captured.negate());
        return new StoredTableStates(kept, creationTimes);
    }

    long unsettled() {
        return byId().values().stream().filter(table -> !table.isSettled()).count();
    }

    /** Returns Base64 of gzipped JSON, which has the fields that are set for each table of each database. */
    synchronized String text() {
        if (text == null) {
            ObjectNode databases = Json.MAPPER.createObjectNode();
            Function<TableId, ObjectNode> nodeOf =
                    id -> databases.withObjectProperty(id.db()).withObjectProperty(id.table());
            new TreeMap<>(byId()).forEach((id, table) -> write(table, nodeOf.apply(id)));
            new TreeMap<>(creationTimes)
                    .forEach((id, seconds) -> nodeOf.apply(id).put("created", seconds));
            text = ZippedJson.write(databases);
        }
        return text;
    }

    static StoredTableStates parse(String text) {
        Map<TableId, StoredTableState> byId = new HashMap<>();
        Map<TableId, Long> creationTimes = new HashMap<>();
        try {
            ZippedJson.read(text)
                    .forEachEntry((db, tables) -> tables.forEachEntry((name, table) -> {
                        TableId id = new TableId(db, name);
                        if (table.has("created")) {
                            creationTimes.put(id, table.path("created").longValue());
                        }
                        if (table.has("layout")) {
                            byId.put(id, read(table));
                        }
                    }));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("its tables are damaged; leave them out to load every table again", e);
        }
        return new StoredTableStates(byId, creationTimes);
    }

    private static void write(StoredTableState table, ObjectNode json) {
        json.put("layout", table.fingerprint()).put("partitions", table.partitions());
        if (!table.outline().isEmpty()) {
            json.put("outline", table.outline());
        }
        if (table.wanted() != null) {
            json.put("wanted", table.wanted().name());
        }
        PassProgress pass = table.pass();
        if (pass != null) {
            json.putObject("pass")
                    .put("below", pass.below())
                    .put("layout", pass.fingerprint())
                    .put("cursor", pass.cursor())
                    .put("load", pass.isLoad())
                    .put("rows", pass.rows());
        }
        if (table.sweepBelow() != 0) {
            json.put("sweep", table.sweepBelow());
        }
        if (!table.sweepState().isEmpty()) {
            json.put("sweeps", table.sweepState());
        }
        if (table.trouble() != null) {
            json.put("trouble", table.trouble().toString());
        }
        table.keys().forEach(key -> json.withArrayProperty("keys").add(key.toString()));
    }

    private static StoredTableState read(JsonNode json) {
        JsonNode pass = json.path("pass");
        List<RowKey> keys = json.path("keys")
                .valueStream()
                .map(key -> new RowKey(key.asText().getBytes(UTF_8)))
                .toList();
        return new StoredTableState(
                json.path("layout").longValue(),
                json.path("partitions").intValue(),
                json.has("wanted") ? RereadReason.valueOf(json.path("wanted").asText()) : null,
                pass.isObject()
                        ? new PassProgress(
                                pass.path("below").longValue(),
                                pass.path("layout").longValue(),
                                pass.path("cursor").textValue(),
                                pass.path("load").asBoolean(),
                                pass.path("rows").longValue())
                        : null,
                json.path("sweep").longValue(),
                json.path("sweeps").asText(),
                keys,
                TableTrouble.parse(json.path("trouble").asText()).orElse(null),
                json.path("outline").asText());
    }
}
