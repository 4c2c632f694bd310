package dev.millrace.sink.cluster;

import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.mapping.DocumentShape;
import dev.millrace.sink.mapping.FieldNameEscaper;
import dev.millrace.sink.mapping.IndexDescription;
import dev.millrace.sink.mapping.IndexMeta;
import dev.millrace.sink.rebuild.IndexGenerations;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a task knows of one index or alias. It is guarded by its own lock, and its volatile fields may be read without. */
final class IndexState {
    /** A bulk cannot be relied on to end in less time, so a shorter setting is raised to this. */
    static final Duration SHORTEST_GC_DELETES = Duration.ofSeconds(5);

    final RefreshSchedule refreshes;
    final Map<IndexNeed, Long> checkedAt = new HashMap<>();
    final Set<String> warnings = new HashSet<>();
    final Map<String, IndexHandover> handoversByOwner = new HashMap<>();
    /** The field names in this index, for the shapes whose names depend on the index. */
    final Map<DocumentShape, FieldNameEscaper> names = Collections.synchronizedMap(new WeakHashMap<>());
    /** The topics whose records have come here. */
    final Set<String> topics = ConcurrentHashMap.newKeySet();
    /** For each declarer and table, why the index does not follow its definition. */
    final Map<String, String> misfits = new ConcurrentSkipListMap<>();

    volatile Duration gcDeletes = SHORTEST_GC_DELETES;
    volatile String concrete = "";
    volatile boolean isAlone;

    /** The top-level fields that the sink has mapped for columns, including those that are no longer sent. */
    volatile Set<String> columns = Set.of();
    /** The revision that writes must carry, or 0. */
    volatile long revision;

    volatile @Nullable Successor successor;
    /** Whether a rebuild has anything left to do. */
    volatile boolean isUnsettled;

    /** This is false once the server has refused the overrides of fields that are no columns. */
    boolean takesExtras = true;

    String uuid = "";

    private boolean hadMeta;
    /** When the index was last found changed, or was changed by us. */
    long changedAt = System.nanoTime();

    /** {@code changedFields} are the top-level fields that it maps in another way than the live index. */
    record Successor(String name, boolean isSwapping, Set<String> changedFields) {}

    IndexState(RefreshSchedule refreshes) {
        this.refreshes = refreshes;
    }

    /** Where UUIDs are hidden, an index that a write has created anew shows only by its lack of our notes. */
    boolean isRecreatedAs(IndexDescription live) {
        return !live.hasUuid() && live.name().equals(concrete) && hadMeta && !live.hasMeta();
    }

    /** Notes how far a rebuild is. What was checked against another successor must be checked again. */
    void observe(IndexGenerations index) {
        IndexDescription next = index.successor();
        Successor before = successor;
        IndexMeta meta = index.latest().meta();
        if (!Objects.equals(next == null ? null : next.name(), before == null ? null : before.name)) {
            checkedAt.clear();
            changedAt = System.nanoTime();
        }
        successor = next == null
                ? null
                : new Successor(
                        next.name(),
                        meta.rebuild != null && meta.rebuild.swap != null,
                        Stream.of(index.live(), next)
                                .flatMap(one -> one.fields().propertyStream().map(Map.Entry::getKey))
                                .filter(field -> !field.equals(OriginField.NAME)
                                        && !index.live()
                                                .fields()
                                                .path(field)
                                                .equals(next.fields().path(field)))
                                .collect(Collectors.toSet()));

        revision = next == null && meta.awaited.isEmpty() ? 0 : meta.revision;
        columns = Stream.concat(
                        meta.columns.stream(),
                        meta.overrides.entrySet().stream()
                                .filter(override -> override.getValue().otherwise() != null)
                                .map(Map.Entry::getKey))
                .map(path -> path.split("\\.", 2)[0])
                .collect(Collectors.toSet());
        refreshes.observe(index.live());
        hadMeta = index.live().hasMeta();
        isAlone = index.isAlone();
        isUnsettled = index.isAlone() && index.isUnsettled();
    }
}
