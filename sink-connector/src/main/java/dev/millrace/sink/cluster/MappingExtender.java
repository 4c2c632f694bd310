package dev.millrace.sink.cluster;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.mapping.DocumentShape;
import dev.millrace.sink.mapping.IndexDescription;
import dev.millrace.sink.mapping.IndexMeta;
import dev.millrace.sink.mapping.MappingUpdate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds the fields that a mapping lacks. The caller holds the lock of the {@link IndexState}. */
final class MappingExtender {
    private static final Logger LOG = LoggerFactory.getLogger(MappingExtender.class);
    private static final int DEFAULT_FIELD_LIMIT = 1000;
    private static final String FIELD_LIMIT = "index.mapping.total_fields.limit";

    private final SearchClient client;
    private volatile boolean hasUnsigned = true;

    MappingExtender(SearchClient client) {
        this.client = client;
    }

    /** Returns the shape with the field names that it has in this index. */
    DocumentShape shapeIn(IndexDescription index, DocumentShape shape) {
        if (!shape.namesDependOnIndex()) {
            return shape;
        }
        // An index without a mapping does not list its metadata fields, so it first gets only the origin.
        return index.fields().isEmpty()
                ? DocumentShape.UNKNOWN
                : shape.in(index.mapping(), metadataFields(index.name()));
    }

    /**
     * Asks for the missing fields. Returns the reply, or null if nothing is missing.
     *
     * @param isExcused tells the fields that need not fit the values
     */
    @Nullable
    SearchReply extend(
            IndexNeed need,
            DocumentShape shape,
            long seq,
            IndexState state,
            IndexDescription index,
            Predicate<String> isExcused) {
        MappingUpdate update = new MappingUpdate(index.mapping(), shape, need.owner(), hasUnsigned, state.takesExtras);
        requireNone(need, update.errors(isExcused));
        if (state.successor == null) {
            update.warnings().stream()
                    .filter(state.warnings::add)
                    .forEach(warning -> LOG.warn("Index {}: {}", need.name(), warning));
        }
        JsonNode missing = update.request();
        if (missing == null) {
            return null;
        }
        if (update.size() > DEFAULT_FIELD_LIMIT && index.setting(FIELD_LIMIT).isMissingNode()) {
            raise(index, FIELD_LIMIT, 2 * update.size());
        }
        IndexMeta meta = index.meta();
        if (shape.definition() != null) {
            update.noteIn(meta, shape.definition(), need.destination().table(), seq);
        }
        // An old index gets no notes, since its name may have passed to the successor by now.
        boolean isOld = state.successor != null && index.name().equals(state.concrete);
        JsonNode request = isOld ? missing : meta.request(index.mapping()).set("properties", missing.get("properties"));
        SearchReply reply = client.send("PUT", path(index.name(), "_mapping"), Map.of(), request);
        String reason = reply.error().path("reason").asText();
        if (MappingUpdate.blamesUnsigned(reason) && hasUnsigned) {
            hasUnsigned = false;
        } else if (reply.status() == 400 && update.hasExtras()) {
            // An override that is meant for another table may name an analyser that only that table's index has.
            state.takesExtras = false;
            LOG.warn(
                    "Index {} gets only the overrides of its columns, since it refused them all together: {}",
                    index.name(),
                    reason);
        }
        return reply;
    }

    /** Throws if the index is closed to the table whatever its columns are, as when another table owns it. */
    void requireAdmitted(IndexNeed need, IndexDescription index) {
        MappingUpdate update =
                new MappingUpdate(index.mapping(), DocumentShape.UNKNOWN, need.owner(), hasUnsigned, false);
        requireNone(need, update.errors(path -> true));
    }

    private static void requireNone(IndexNeed need, List<String> errors) {
        if (!errors.isEmpty()) {
            throw IndexPreparer.unwritable(need.name(), String.join(" ", errors));
        }
    }

    /** Raises a setting of the index, and returns a description of that. */
    String raise(IndexDescription index, String setting, Object value) {
        String action = "raise " + setting + " of " + index.name() + " to " + value;
        client.send("PUT", path(index.name(), "_settings"), Map.of(), Map.of(setting, value))
                .require(action, "acknowledged");
        return action;
    }

    /** The names that the server keeps for itself. They differ with its version and its plugins. */
    private Set<String> metadataFields(String index) {
        SearchReply reply = client.send("GET", path(index, "_mapping", "field", "_*"), Map.of(), null);
        if (reply.meansNoSuchApi()) {
            return client.send("GET", path(index, "_field_caps"), Map.of("fields", "_*"), null)
                    .require("list the fields of " + index, "fields")
                    .propertyStream()
                    .filter(field -> field.getValue().findPath("metadata_field").asBoolean())
                    .map(Map.Entry::getKey)
                    .collect(Collectors.toSet());
        }
        return reply.require("list the fields of " + index, index)
                .path("mappings")
                .propertyStream()
                .filter(field -> field.getValue().findValue("type") == null)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
