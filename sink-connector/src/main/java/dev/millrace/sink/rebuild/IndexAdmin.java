package dev.millrace.sink.rebuild;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.mapping.IndexDescription;
import dev.millrace.sink.mapping.IndexMeta;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The requests that change an index as a whole. Each throws a {@link SearchException} if it is refused. */
public record IndexAdmin(SearchClient client) {
    public static final Map<String, String> FLAT = Map.of("flat_settings", "true");

    SearchReply send(String method, @Nullable Object body, String... segments) {
        return client.send(method, path(segments), Map.of(), body);
    }

    void set(String index, String setting, boolean value) {
        send("PUT", Map.of(setting, value), index, "_settings").require("set " + setting + " of " + index);
    }

    /** Lets an index take writes. */
    void open(String index, boolean isHidden) {
        Map<String, @Nullable Boolean> settings = new HashMap<>();
        settings.put(IndexDescription.WRITE_BLOCK, false);
        settings.put(IndexDescription.HIDDEN, isHidden ? true : null);
        send("PUT", settings, index, "_settings").require("change the settings of " + index);
    }

    public void note(IndexDescription index, IndexMeta meta) {
        map(index, meta.request(index.mapping()));
    }

    void map(IndexDescription index, JsonNode request) {
        send("PUT", request, index.name(), "_mapping").require("change the mapping of " + index.name());
    }

    void delete(String index) {
        SearchReply reply = send("DELETE", null, index);
        if (!reply.meansNoIndex()) {
            reply.require("delete " + index);
        }
    }

    /** All actions take effect at one instant. */
    void changeAliases(List<Map<String, ?>> actions, String index) {
        send("POST", Map.of("actions", actions), "_aliases").require("change the aliases of " + index);
    }

    static Map<String, ?> aliasAction(String action, String index, String alias, JsonNode terms) {
        ObjectNode parts = Json.MAPPER.createObjectNode();
        terms.forEachEntry(parts::set);
        return Map.of(action, parts.put("index", index).put("alias", alias));
    }

    /** A template may give a successor aliases, through which searches would find it half filled. */
    void removeAliases(String index, JsonNode aliases) {
        if (!aliases.isEmpty()) {
            changeAliases(
                    aliases.propertyStream()
                            .<Map<String, ?>>map(
                                    alias -> aliasAction("remove", index, alias.getKey(), MissingNode.getInstance()))
                            .toList(),
                    index);
        }
    }

    /** The indices that a name or a pattern stands for, hidden ones included. */
    List<IndexDescription> describe(String name) {
        SearchReply reply =
                client.send("GET", path(name), Map.of("flat_settings", "true", "expand_wildcards", "all"), null);
        return reply.meansNoIndex()
                ? List.of()
                : reply.require("describe " + name)
                        .propertyStream()
                        .map(index -> new IndexDescription(index.getKey(), index.getValue()))
                        .toList();
    }
}
