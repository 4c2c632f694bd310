package dev.millrace.cli.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.core.Json;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.TrialDefinition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A hidden index that exists for one trial. Closing it deletes it, and so does a signal that ends the command. */
final class TrialIndex implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** The parts of a rejection that name a field. The rest may quote its value. */
    private static final Pattern FIELD =
            Pattern.compile("(field|object mapping for|mapper|dynamic introduction of) \\[[^]]*]( of type \\[\\w+])?");

    private final SearchClient client;
    private final String name;
    private final Thread onSignal = new Thread(this::delete, "millrace-trial-index");
    private final Map<Integer, String> rejections = new TreeMap<>();
    private volatile boolean mayExist;

    TrialIndex(SearchClient client, String stem) {
        this.client = client;
        name = stem + "-"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
        Runtime.getRuntime().addShutdownHook(onSignal);
    }

    /** Returns the cluster's refusal, or nothing if the index now exists. */
    Optional<SearchReply> create(TrialDefinition definition, boolean addsExtras) {
        SearchReply reply = put(definition.request(name, true, addsExtras));
        if (TrialDefinition.blamesUnsigned(reply.error().path("reason").asText())) {
            reply = put(definition.request(name, false, addsExtras));
        }
        if (!reply.ok()) {
            return Optional.of(reply);
        }
        // A template may have given it aliases, through which searches would find the samples.
        SearchReply removal = client.send("DELETE", SearchClient.path(name, "_alias", "_all"), Map.of(), null);
        return removal.ok() || removal.status() == 404 ? Optional.empty() : Optional.of(removal);
    }

    /** Writes the documents under their places in the list. Returns why some were rejected, without their values. */
    Map<Integer, String> write(List<TrialDocument> documents) {
        StringBuilder lines = new StringBuilder();
        for (int place = 0; place < documents.size(); place++) {
            TrialDocument document = documents.get(place);
            ObjectNode action =
                    Json.MAPPER.createObjectNode().put("_index", name).put("_id", String.valueOf(place));
            if (document.routing() != null) {
                action.put("routing", document.routing());
            }
            lines.append("{\"index\":")
                    .append(action)
                    .append("}\n")
                    .append(document.source())
                    .append('\n');
        }
        byte[] body = lines.toString().getBytes(UTF_8);
        JsonNode items = client.bulk(body, body.length, System.nanoTime() + PATIENCE.toNanos(), PATIENCE)
                .require("index sample documents", "items");
        for (JsonNode item : items) {
            JsonNode error = item.at("/index/error");
            int status = item.at("/index/status").asInt();
            if (status == 400) {
                Matcher field = FIELD.matcher(String.join(" ", error.findValuesAsText("reason")));
                rejections.put(
                        item.at("/index/_id").asInt(),
                        error.path("type").asText() + (field.find() ? ": " + field.group() : ""));
            } else if (!error.isMissingNode()) {
                throw new SearchException(
                        "The cluster answered " + status + " "
                                + error.path("type").asText() + " for a sample document.",
                        false);
            }
        }
        return rejections;
    }

    /** Returns the places of the documents in which the index has passed over a malformed value, by field and type. */
    Map<String, List<Integer>> malformed(List<TrialDocument> documents) {
        client.refresh(name);
        Object search = Map.of(
                "size",
                documents.size(),
                "_source",
                false,
                "stored_fields",
                "_ignored",
                "query",
                Map.of("exists", Map.of("field", "_ignored")));
        Map<String, List<Integer>> byField = new TreeMap<>();
        for (JsonNode hit : ask("POST", search, name, "_search").at("/hits/hits")) {
            hit.path("_ignored")
                    .forEach(field -> byField.computeIfAbsent(field.asText(), unused -> new ArrayList<>())
                            .add(hit.path("_id").asInt()));
        }
        Map<String, List<Integer>> byTypedField = new TreeMap<>();
        byField.forEach((field, places) -> {
            String type = ask("GET", null, name, "_mapping", "field", field)
                    .findPath("mapping")
                    .findPath("type")
                    .asText();
            // These types pass over values for their length, as they are meant to.
            if (!type.matches("keyword|wildcard|flattened")) {
                byTypedField.put(field + " as " + type, places);
            }
        });
        JsonNode mapping = ask("GET", null, name, "_mapping").path(name).path("mappings");
        IntStream.range(0, documents.size())
                .filter(place -> !rejections.containsKey(place))
                .forEach(place -> SkippedObjects.in(documents.get(place).source(), mapping)
                        .forEach(field -> byTypedField
                                .computeIfAbsent(field, unused -> new ArrayList<>())
                                .add(place)));
        return byTypedField;
    }

    @Override
    public void close() {
        try {
            delete();
        } finally {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        }
    }

    private synchronized SearchReply put(JsonNode request) {
        mayExist = true;
        SearchReply reply = client.send("PUT", SearchClient.path(name), Map.of(), request);
        mayExist = reply.status() / 100 != 4;
        return reply;
    }

    private synchronized void delete() {
        if (mayExist) {
            try {
                SearchReply reply = client.send("DELETE", SearchClient.path(name), Map.of(), null);
                if (!reply.meansNoIndex()) {
                    reply.require("delete it");
                }
            } catch (SearchException e) {
                throw new CommandException(
                        "The hidden index " + name + " is left over. Delete it. " + e.getMessage(), e);
            }
        }
    }

    private JsonNode ask(String method, @Nullable Object body, String... path) {
        return client.send(method, SearchClient.path(path), Map.of(), body).require("look at the sample documents");
    }
}
