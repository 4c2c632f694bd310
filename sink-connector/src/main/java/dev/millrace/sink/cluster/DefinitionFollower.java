package dev.millrace.sink.cluster;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.flow.DocumentPart;
import dev.millrace.sink.mapping.ColumnEvidence;
import dev.millrace.sink.mapping.DefinitionDiff;
import dev.millrace.sink.mapping.DocumentShape;
import dev.millrace.sink.mapping.HiddenFields;
import dev.millrace.sink.mapping.IndexDefinition;
import dev.millrace.sink.mapping.IndexDescription;
import dev.millrace.sink.mapping.IndexMeta;
import dev.millrace.sink.rebuild.AwaitedPass;
import dev.millrace.sink.rebuild.IndexAdmin;
import dev.millrace.sink.rebuild.IndexGenerations;
import dev.millrace.sink.rebuild.IndexReconciler;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides the next request that brings an index, and its successor if it has one, closer to what a table needs. */
record DefinitionFollower(IndexAdmin admin, MappingExtender extender) {
    /**
     * What one step did.
     *
     * @param isOutdated whether the record is from before a change of type, and so says nothing of later records
     * @param reply the answer to a request for missing fields
     */
    record Step(
            boolean isDone, boolean isOutdated, @Nullable SearchReply reply) {}

    /** The caller holds the lock of {@code state}. {@code states} gives that of the successor. */
    Step step(IndexNeed need, long seq, IndexGenerations index, IndexState state, Function<String, IndexState> states) {
        IndexDescription latest = index.latest();
        if (need.destination().upserts() && !(index.isAlone() && index.live().keepsSource())) {
            throw IndexPreparer.unwritable(
                    need.name(),
                    "With write.method=upsert the sink reads each document back, so it needs a single"
                            + " index whose _source is whole. Change the index, or that setting.");
        }
        if (noteHiddenFields(need, seq, latest)) {
            return new Step(false, false, null);
        }
        DocumentShape shape = shapeIn(latest, need, index.successor() == null ? state : states.apply(latest.name()));
        IndexDefinition definition = shape.definition();
        boolean isOutdated = false;
        if (definition != null) {
            String table = need.destination().table();
            ColumnEvidence evidence = new ColumnEvidence(table, seq, field -> isSoleWriter(need, field));
            DefinitionDiff diff = new DefinitionDiff(latest, shape, definition, evidence);
            List<String> misfits = new ArrayList<>(diff.misfits());
            isOutdated = diff.isOutdated();
            try {
                if (!diff.isEmpty()) {
                    extender.requireAdmitted(need, latest);
                    new IndexReconciler(admin)
                            .follow(
                                    index,
                                    one -> one.name().equals(latest.name())
                                            ? diff
                                            : new DefinitionDiff(one, shape, definition, evidence),
                                    definition.declarer(),
                                    table,
                                    need.hasPasses() && !definition.keepsDeleted());
                    state.checkedAt.clear();
                    return new Step(false, false, null);
                }
            } catch (SearchException e) {
                if (e.isRetriable() || !e.affectsOneIndex()) {
                    throw e;
                }
                // The live index goes on as it is, unless it fits no row.
                misfits.add(e.explain("The sink's role must cover " + need.name() + "-gen-* and the aliases."));
            }
            state.misfits.compute(
                    table,
                    (unused, old) -> misfits.isEmpty()
                            ? null
                            : "Index " + need.name() + " does not follow its definition. " + String.join(" ", misfits));
        }
        // A successor that fits no row keeps itself from being swapped in, and must not hold up the live index.
        boolean isOld = isOutdated;
        Predicate<String> isExcused = path -> index.successor() != null || (isOld && isOurs(latest, path));
        SearchReply reply = extender.extend(need, shape, seq, state, latest, isExcused);
        if (reply == null
                && need.joinField() != null
                && !latest.fields().path(need.joinField()).has("relations")) {
            throw IndexPreparer.unwritable(
                    need.name(), "Map " + need.joinField() + " as a join field, there or in mapping.overrides.");
        } else if (reply == null && index.successor() != null) {
            extendOld(need, seq, index.live(), state);
            states.apply(latest.name()).gcDeletes = state.gcDeletes;
        }
        return new Step(reply == null, isOutdated, reply);
    }

    /** Returns whether the index's notes had to change. Throws if the rows may show a hidden field. */
    private boolean noteHiddenFields(IndexNeed need, long seq, IndexDescription index) {
        HiddenFields hidden = need.shape().hidden();
        if (hidden.required().isEmpty()) {
            return false;
        }
        String table = need.destination().table();
        IndexMeta meta = index.meta();
        hidden.problem(meta, table, seq).ifPresent(problem -> {
            throw IndexPreparer.unwritable(need.name(), problem);
        });
        boolean isNew = hidden.noteIn(meta, table, seq);
        if (isNew) {
            admin.note(index, meta);
        }
        return isNew;
    }

    /** The old index gets new columns too, if it can. An override may need an analyser that only the successor has. */
    private void extendOld(IndexNeed need, long seq, IndexDescription live, IndexState state) {
        boolean takesExtras = state.takesExtras;
        state.takesExtras = false;
        try {
            extender.extend(need, shapeIn(live, need, state), seq, state, live, path -> true);
        } finally {
            state.takesExtras = takesExtras;
        }
    }

    private DocumentShape shapeIn(IndexDescription index, IndexNeed need, IndexState state) {
        DocumentShape shape = extender.shapeIn(index, need.shape());
        if (need.shape().namesDependOnIndex()) {
            state.names.put(need.shape(), shape.names());
        }
        return shape;
    }

    private static boolean isOurs(IndexDescription index, String path) {
        return index.meta().columns.stream()
                .anyMatch(column -> (column + ".").startsWith(path + ".") || path.startsWith(column + "."));
    }

    /**
     * Where several tables or shards may be in one index, a table has a field to itself once it has documents and no other table
     * has any. In shared documents, one part of each other table shows whether that writes the field.
     */
    private boolean isSoleWriter(IndexNeed need, String field) {
        if (need.destination().isAlone()) {
            return true;
        }
        Set<String> others = new HashSet<>(AwaitedPass.tablesIn(admin, need.name()));
        return others.remove(need.destination().table())
                && others.stream()
                        .allMatch(other -> need.destination().upserts() && !writes(need.name(), other, field));
    }

    private boolean writes(String index, String table, String field) {
        Object search = Map.of("size", 1, "query", DocumentFinder.ofTable(table), "_source", OriginField.NAME);
        JsonNode origin = admin.client()
                .send("POST", path(index, "_search"), Map.of(), search)
                .require("search " + index)
                .at("/hits/hits/0/_source/" + OriginField.NAME);
        return DocumentPart.allIn(origin, 0, List.of(field)).stream()
                .filter(part -> part.table().equals(table) && part.fields() != null)
                .flatMap(part -> Objects.requireNonNull(part.fields()).stream())
                .anyMatch(name -> (field + ".").startsWith(name + "."));
    }
}
