package dev.millrace.elasticsearch.source;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.emit.RedefinedException;
import dev.millrace.source.emit.UnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How far each shard of an index has got, at one moment. */
record ShardCheckpoints(SourceCluster cluster, String index, List<Shard> shards) {
    private static final Map<String, String> BY_SHARD = Map.of(
            "level",
            "shards",
            "filter_path",
            "error,indices.*.uuid,indices.*.shards.*.routing,indices.*.shards.*.seq_no,"
                    + "indices.*.shards.*.commit.user_data.history_uuid");
    private static final Set<String> ACTIVE = Set.of("STARTED", "RELOCATING");

    static ShardCheckpoints of(SourceCluster cluster, PolledIndex index) {
        String name = index.name();
        JsonNode reply =
                cluster.ask("show the checkpoints of " + name, "GET", path(name, "_stats", "docs"), BY_SHARD, null);
        JsonNode stats = reply.path("indices").path(name);
        if (!stats.path("uuid").asText(index.uuid()).equals(index.uuid())) {
            throw new RedefinedException();
        }
        List<Shard> shards = new ArrayList<>();
        for (int shard = 0; shard < index.shards(); shard++) {
            String which = "Shard " + shard + " of " + name;
            JsonNode primary = stats.at("/shards/" + shard)
                    .valueStream()
                    .filter(copy -> copy.at("/routing/primary").asBoolean()
                            && ACTIVE.contains(copy.at("/routing/state").asText())
                            && copy.has("seq_no")
                            && copy.has("commit"))
                    .findFirst()
                    .orElseThrow(() -> new UnavailableException(which + " has no active primary."));
            shards.add(new Shard(
                    primary.at("/commit/user_data/history_uuid").asText(),
                    primary.at("/seq_no/global_checkpoint").asLong(),
                    primary.at("/seq_no/max_seq_no").asLong()));
        }
        return new ShardCheckpoints(cluster, name, shards);
    }

    /** Makes all operations up to these checkpoints searchable, on every copy. */
    void refresh() {
        JsonNode copies = cluster.ask("refresh " + index, "POST", path(index, "_refresh"), Map.of(), null)
                .path("_shards");
        if (copies.path("failed").asInt() != 0 || copies.path("successful").asInt() < shards.size()) {
            throw new UnavailableException("Some shards of " + index + " did not refresh.");
        }
    }

    List<String> histories() {
        return shards.stream().map(Shard::history).toList();
    }

    /**
     * @param history changes when a snapshot is restored or a stale copy is promoted, after which numbers are reused
     * @param durable the global checkpoint: every copy has all operations up to it, and no failover undoes them
     * @param highest the latest operation, which may have overtaken earlier ones
     */
    record Shard(String history, long durable, long highest) {}
}
