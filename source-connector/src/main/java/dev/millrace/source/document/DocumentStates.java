package dev.millrace.source.document;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps track of whether each document is defined, in doubt or left out, and tells the task's thread of each change. */
final class DocumentStates {
    private static final Logger LOG = LoggerFactory.getLogger(DocumentStates.class);
    private static final long IN_DOUBT = 0;

    private final Consumer<BinlogItem> out;
    private final Map<TableId, Long> fingerprints;
    private final Map<TableId, JoinedDocument> defined = new HashMap<>();

    /** The root table that each document had when it was last defined. */
    private final Map<TableId, TableId> roots = new HashMap<>();

    /** When each document that lacks a column must have it back, by {@link System#nanoTime}. */
    private final Map<TableId, Long> deadlines = new HashMap<>();

    /** These documents wait for a table that cannot be read, or for a statement that can run. */
    private final Set<TableId> leftOut = new HashSet<>();

    /** This is null after a change to the documents, until it is needed. */
    private @Nullable Map<TableId, List<TableWatcher>> watchers;

    /** {@code fingerprints} are those of the documents at the stored position. */
    DocumentStates(Map<TableId, Long> fingerprints, Consumer<BinlogItem> out) {
        this.fingerprints = new HashMap<>(fingerprints);
        this.out = out;
    }

    /** Lists the documents that the task's thread knows of. */
    List<TableId> announced() {
        return List.copyOf(fingerprints.keySet());
    }

    Set<TableId> leftOut() {
        return Collections.unmodifiableSet(leftOut);
    }

    List<TableId> overdue() {
        return deadlines.isEmpty()
                ? List.of()
                : deadlines.keySet().stream().filter(this::isOverdue).toList();
    }

    Optional<JoinedDocument> defined(TableId document) {
        return Optional.ofNullable(defined.get(document));
    }

    @Nullable
    TableId lastRoot(TableId document) {
        return roots.get(document);
    }

    void forgetRoot(TableId document) {
        roots.remove(document);
    }

    List<TableWatcher> watchers(TableId table) {
        if (watchers == null) {
            watchers = defined.values().stream()
                    .flatMap(document -> document.watchers.stream())
                    .collect(Collectors.groupingBy(watcher -> watcher.view().id()));
        }
        return watchers.getOrDefault(table, List.of());
    }

    /** Whether the documents were already made without the tables that are absent now. */
    boolean isAsStored(TableId document, DocumentResolver resolver) {
        Long known = fingerprints.get(document);
        if (resolver.root.table() == null) {
            return known == null;
        }
        return known != null && resolver.faults.isEmpty() && resolver.document().isAsStored(known);
    }

    void define(JoinedDocument document, List<ServerProblem> unindexed) {
        JoinedDocument old = forget(document.id());
        defined.put(document.id(), document);
        roots.compute(
                document.id(), (unused, earlier) -> document.isRootedIn(document.rootId()) ? document.rootId() : null);
        Long known = fingerprints.put(document.id(), document.fingerprint());
        // If a table's rows had changed with its schema, the old document would have been put in doubt.
        boolean same =
                (old != null && old.shape.equals(document.shape)) || (known != null && document.isAsStored(known));
        out.accept(new BinlogItem.Defined(
                document, same ? null : known == null ? RereadReason.FIRST_LOAD : RereadReason.DEFINITION_CHANGED));
        unindexed.forEach(problem -> LOG.warn("{}", problem.message()));
        if (old == null) {
            document.missingIndexes().forEach(LOG::warn);
        }
    }

    void doubt(TableId document) {
        defined.remove(document);
        watchers = null;
        fingerprints.put(document, IN_DOUBT);
        out.accept(new BinlogItem.InDoubt(document));
    }

    /** Puts a document in doubt while a migration may bring its column back, and fails once that has taken too long. */
    void waitForFix(DocumentDefinition definition, List<ServerProblem> faults) {
        leftOut.remove(definition.id());
        deadlines.putIfAbsent(
                definition.id(), System.nanoTime() + definition.columnWait().toNanos());
        if (isOverdue(definition.id())) {
            throw new ConnectException(ServerProblem.report(faults));
        }
        doubt(definition.id());
    }

    void leaveOut(TableId document, TableTrouble trouble, TopicSchema remains) {
        forget(document);
        fingerprints.put(document, IN_DOUBT);
        leftOut.add(document);
        out.accept(new BinlogItem.Troubled(document, trouble, remains));
    }

    void drop(TableId document, TopicSchema remains) {
        forget(document);
        if (fingerprints.remove(document) != null) {
            out.accept(new BinlogItem.Dropped(document, remains));
        }
    }

    private @Nullable JoinedDocument forget(TableId document) {
        deadlines.remove(document);
        leftOut.remove(document);
        watchers = null;
        return defined.remove(document);
    }

    private boolean isOverdue(TableId document) {
        Long deadline = deadlines.get(document);
        return deadline != null && System.nanoTime() - deadline > 0;
    }
}
