package dev.millrace.sink.rebuild;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.mapping.DefinitionDiff;
import dev.millrace.sink.mapping.IndexChanges;
import dev.millrace.sink.mapping.IndexDescription;
import dev.millrace.sink.mapping.IndexMeta;
import dev.millrace.sink.mapping.OriginMapping;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Changes an index in place where the server allows it, and otherwise creates its successor. */
public record IndexReconciler(IndexAdmin admin) {
    private static final Logger LOG = LoggerFactory.getLogger(IndexReconciler.class);

    /**
     * Takes one step towards the definition, after which the caller must describe the index again.
     *
     * @param diff compares any generation with the definition
     * @param hasPasses whether the source can renew all of the table's documents. If not, they are only copied.
     */
    public void follow(
            IndexGenerations index,
            Function<IndexDescription, DefinitionDiff> diff,
            String declarer,
            String table,
            boolean hasPasses) {
        DefinitionDiff due = diff.apply(index.latest());
        IndexMeta meta = due.meta();
        setAliases(index.live(), due.aliases());
        if (due.followsSettings()
                && meta.rebuild != null
                && meta.rebuild.causes.equals(Set.of(declarer))
                && diff.apply(index.live()).changes().isEmpty()) {
            abandon(index);
            return;
        }
        Set<String> awaited = !hasPasses ? Set.of() : Set.of(due.followsSettings() ? IndexMeta.ALL_TABLES : table);
        boolean needsCopies = due.needsPass() && (!hasPasses || !meta.archives.isEmpty() || index.successor() != null);
        if (due.needsNewIndex() || needsCopies || !changeInPlace(index, due, awaited)) {
            IndexMeta.Rebuild rebuild = begin(index, meta, awaited);
            rebuild.causes.addAll(due.followsSettings() ? Set.of(declarer) : Set.of());
            rebuild.causes.addAll(due.followsColumns() ? Set.of(table) : Set.of());
            createSuccessor(index, due.changes(), meta);
        }
    }

    /** Notes in {@code meta} that its index is to replace the live one. A rebuild that is under way carries on in it. */
    public IndexMeta.Rebuild begin(IndexGenerations index, IndexMeta meta, Collection<String> awaited) {
        IndexMeta.Rebuild rebuild = meta.rebuild;
        if (index.successor() != null && rebuild != null) {
            meta.awaited.addAll(awaited);
            return rebuild;
        }
        IndexMeta.Rebuild begun = new IndexMeta.Rebuild();

        begun.oldUuid = index.live().uuid();
        // The old index is still hidden if its own swap has not been tidied up.
        begun.wasHidden =
                rebuild == null ? index.live().setting(IndexDescription.HIDDEN).asBoolean() : rebuild.wasHidden;
        index.live().fields().fieldNames().forEachRemaining(begun.oldFields::add);
        meta.rebuild = begun;
        meta.await(awaited);
        return begun;
    }

    /** Does nothing if another task has just created it. */
    public void createSuccessor(IndexGenerations index, IndexChanges changes, IndexMeta meta) {
        if (!index.isAlone()) {
            throw new SearchException(
                    index.name() + " is an alias of several indices, and a rebuild replaces one."
                            + " Roll it over to an index that has the change.",
                    400,
                    MissingNode.getInstance());
        }
        IndexDescription live = index.live();
        if (!OriginMapping.hasRevision(live)) {
            admin.map(live, withRevision(live, Json.MAPPER.createObjectNode()));
        }
        String name = index.nextName();
        SearchReply reply = admin.send("PUT", changes.successorOf(index.latest(), meta), name);
        if (!reply.error().path("type").asText().equals("resource_already_exists_exception")) {
            reply.require("create " + name);
            admin.describe(name).forEach(created -> admin.removeAliases(name, created.aliases()));
            LOG.info("Created {}, which is to replace {}. Changed are {}", name, live.name(), namesIn(changes));
        }
    }

    /** Deletes the successor. Documents whose fields were held back for it then need a pass. */
    public void abandon(IndexGenerations index) {
        IndexDescription successor = Objects.requireNonNull(index.successor());
        IndexDescription live = index.live();
        IndexMeta meta = live.meta();
        meta.revision = successor.meta().revision;
        admin.client().refresh(live.name());
        Object held = Map.of("range", Map.of(OriginField.path(OriginField.REVISION), Map.of("lt", 0)));
        meta.awaited.addAll(AwaitedPass.countByTable(admin, live.name(), held).keySet());
        meta.await(List.of());
        admin.note(live, meta);
        IndexSwap.release(admin, live, successor.meta());
        admin.delete(successor.name());
        LOG.info("Deleted {}, since {} is to stay", successor.name(), live.name());
    }

    private boolean changeInPlace(IndexGenerations index, DefinitionDiff due, Set<String> awaited) {
        IndexDescription target = index.latest();
        IndexChanges changes = due.changes();
        if (!changes.settings().isEmpty()
                && !isTaken(admin.send("PUT", changes.settings(), target.name(), "_settings"), target)) {
            return false;
        }
        IndexMeta meta = due.meta();
        if (due.needsPass()) {
            meta.await(awaited);
        }
        ObjectNode request = meta.request(target.mapping());
        changes.applyFields(request, target.mapping());
        SearchReply reply =
                admin.send("PUT", due.needsPass() ? withRevision(target, request) : request, target.name(), "_mapping");
        if (changes.fields().isEmpty()) {
            reply.require("change the mapping of " + target.name());
        } else if (!isTaken(reply, target)) {
            return false;
        }
        if (!changes.isEmpty()) {
            LOG.info("Changed {} of {} in place", namesIn(changes), target.name());
        }
        return true;
    }

    private void setAliases(IndexDescription live, Map<String, JsonNode> aliases) {
        List<Map<String, ?>> actions = new ArrayList<>();
        aliases.forEach((alias, terms) -> {
            if (!terms.isNull() || live.aliases().has(alias)) {
                actions.add(IndexAdmin.aliasAction(terms.isNull() ? "remove" : "add", live.name(), alias, terms));
            }
        });
        if (!actions.isEmpty()) {
            admin.changeAliases(actions, live.name());
        }
    }

    /** Returns false if the server refuses the change itself. For some parameters of objects, it does so with status 500. */
    private static boolean isTaken(SearchReply reply, IndexDescription index) {
        if (reply.status() == 400 || reply.error().path("type").asText().equals("mapper_exception")) {
            return false;
        }
        reply.require("change " + index.name());
        return true;
    }

    private static ObjectNode withRevision(IndexDescription index, ObjectNode request) {
        request.withObjectProperty("properties")
                .set(OriginField.NAME, OriginMapping.withRevision(index.fields().path(OriginField.NAME)));
        return request;
    }

    private static List<String> namesIn(IndexChanges changes) {
        return Stream.concat(changes.fields().keySet().stream(), changes.settings().keySet().stream())
                .toList();
    }
}
