package dev.millrace.sink.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.sink.cluster.ElasticsearchStore;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.SinkMetrics;
import dev.millrace.sink.mapping.IndexChanges;
import dev.millrace.sink.mapping.IndexMeta;
import dev.millrace.sink.rebuild.IndexAdmin;
import dev.millrace.sink.rebuild.IndexGenerations;
import dev.millrace.sink.rebuild.IndexRebuild;
import dev.millrace.sink.rebuild.IndexReconciler;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A rebuild that {@code millrace reindex} asks for. Its methods throw a {@link SearchException} when they fail. */
public final class RequestedRebuild {
    private final IndexAdmin admin;
    private final IndexRebuild rebuild;
    private final String name;

    /** How the new index is to differ from the old one. */
    public static final class Changes {
        private final IndexChanges changes;

        /** Takes settings and mappings as in a request that creates an index. Throws IllegalArgumentException for others. */
        public Changes(JsonNode definition, boolean fresh) {
            changes = IndexChanges.parse(definition, fresh);
        }

        /** Identifies these changes, so that a later command can tell whether it has the same. It is "" for no change. */
        public String digest() {
            return changes.isEmpty()
                    ? ""
                    : UUID.nameUUIDFromBytes(changes.toString().getBytes(UTF_8)).toString();
        }
    }

    /**
     * A rebuild that is under way.
     *
     * @param digest that of its {@link Changes}, or null if the sink began it
     */
    public record State(
            String old, String successor, @Nullable String digest) {}

    public RequestedRebuild(SearchClient client, String name) {
        this.name = name;
        admin = new IndexAdmin(client);
        rebuild = new IndexRebuild(admin, new ElasticsearchStore(client, new SinkMetrics())::sendUnfenced, name);
    }

    public Optional<State> state() {
        IndexGenerations index = generations();
        return Optional.ofNullable(index.successor())
                .map(successor -> new State(
                        index.live().name(),
                        successor.name(),
                        Objects.requireNonNull(successor.meta().rebuild).request));
    }

    /** Creates the successor. A field that the changes name becomes the user's, and one that they remove the sink's. */
    public State begin(Changes requested, Collection<String> tables, boolean dropsOthers) {
        IndexGenerations index = generations();
        IndexChanges changes = requested.changes;
        IndexMeta meta = index.latest().meta();
        Predicate<String> isNamed = path -> changes.fresh()
                || changes.fields().keySet().stream().anyMatch(field -> (path + ".").startsWith(field + "."));
        meta.columns.removeIf(isNamed);
        meta.overrides.keySet().removeIf(isNamed);
        if (changes.fresh()) {
            meta.declared.clear();
            meta.adopted = false;
        } else if (meta.adopted) {
            meta.disowned.addAll(changes.fields().keySet());
        }
        IndexReconciler reconciler = new IndexReconciler(admin);
        meta.awaited.clear();
        IndexMeta.Rebuild begun = reconciler.begin(index, meta, tables);
        begun.request = requested.digest();
        begun.causes.add("millrace reindex");
        begun.onlyTables.addAll(dropsOthers ? tables : List.of());
        reconciler.createSuccessor(index, changes, meta);
        return state().orElseThrow(
                        () -> new SearchException("The new index for " + name + " has been deleted.", false));
    }

    /** How many documents the pass has yet to renew. */
    public long remaining() {
        return remaining(unfinished());
    }

    /** If any rebuild or change of definition is unfinished, the sink's own too, how many documents it has yet to renew. */
    public OptionalLong backlog() {
        IndexGenerations index = IndexGenerations.read(admin, name);
        long left = index == null ? 0 : remaining(index);
        return left > 0 || (index != null && index.successor() != null) ? OptionalLong.of(left) : OptionalLong.empty();
    }

    /** Copies what the successor lacks. */
    public void catchUp() {
        translating(() -> {
            rebuild.catchUp(unfinished());
            return "";
        });
    }

    /** Tries to swap. Returns what that still waits for, or an empty string once it is done. */
    public String swap() {
        return translating(() -> rebuild.advance(true));
    }

    public void abort() {
        new IndexReconciler(admin).abandon(unfinished());
    }

    private long remaining(IndexGenerations index) {
        return rebuild.remaining(index).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private IndexGenerations unfinished() {
        IndexGenerations index = generations();
        if (index.successor() == null) {
            throw new SearchException("The new index for " + name + " has been deleted.", false);
        }
        return index;
    }

    private IndexGenerations generations() {
        IndexGenerations index = IndexGenerations.read(admin, name);
        if (index == null) {
            throw new SearchException(name + " stands for no index or for several, and a reindex replaces one.", false);
        }
        return index;
    }

    private static String translating(Supplier<String> step) {
        try {
            return step.get();
        } catch (RequestFailedException e) {
            throw IndexInspection.translate(e);
        }
    }
}
