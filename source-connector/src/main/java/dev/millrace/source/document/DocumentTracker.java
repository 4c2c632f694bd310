package dev.millrace.source.document;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.JoinTable;
import dev.millrace.source.mysql.table.MissingTableLookup;
import dev.millrace.source.mysql.table.RowsEvent;
import dev.millrace.source.mysql.table.TableMap;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes binlog items on, and adds the items that follow from them for the joined documents. Items about tables that
 * only documents use are not passed on. The tracker survives reconnections.
 */
public final class DocumentTracker implements Consumer<BinlogItem> {
    private static final Logger LOG = LoggerFactory.getLogger(DocumentTracker.class);
    private static final long IN_DOUBT = 0;

    private final List<DocumentDefinition> definitions;
    private final Predicate<TableId> captures;
    private final Consumer<BinlogItem> out;
    private final ValueWriter output = new ValueWriter();
    private final Map<TableId, Long> fingerprints;
    private final Map<TableId, CapturedTable> schemas = new HashMap<>();
    private final Set<TableId> doubted = new HashSet<>();
    private final Map<DocumentDefinition, JoinedDocument> documents = new HashMap<>();
    private final Set<DocumentDefinition> unresolved;
    private final Map<DocumentDefinition, Long> faultySince = new HashMap<>();
    private final AbsentTables absent = new AbsentTables();
    /** These documents wait for a table that cannot be read. */
    private final Set<DocumentDefinition> leftOut = new HashSet<>();

    private Map<TableId, List<PartWatcher>> watchers = Map.of();

    /** {@code fingerprints} are those of the documents at the stored position. */
    public DocumentTracker(
            List<DocumentDefinition> definitions,
            Predicate<TableId> captures,
            Map<TableId, Long> fingerprints,
            Consumer<BinlogItem> out) {
        this.definitions = definitions;
        this.captures = captures;
        this.fingerprints = new HashMap<>(fingerprints);
        this.out = out;
        unresolved = new LinkedHashSet<>(definitions);
    }

    @Override
    public void accept(BinlogItem item) {
        TableId table = item.tableId();
        if (table == null || item instanceof BinlogItem.Changes || item instanceof BinlogItem.CreationTime) {
            out.accept(item); // Only captured tables have changes, so no pattern needs matching.
            return;
        }
        if (DocumentDefinition.isDocument(table) || captures.test(table)) {
            out.accept(item);
        }
        if (!involving(table).isEmpty()) {
            follow(table, item);
        }
    }

    /** Returns the columns of this table that are part of a join key. */
    public List<String> joinColumns(TableId table) {
        return definitions.stream()
                .flatMap(definition -> definition.parts().stream())
                .filter(part -> part.mayMean(table))
                .flatMap(part -> part.ownJoinColumns().stream())
                .toList();
    }

    public List<PartWatcher> watchers(TableId table) {
        return watchers.getOrDefault(table, List.of());
    }

    public void onRows(TableId table, TableMap map, RowsEvent event, Consumer<BinlogItem> transaction) {
        for (PartWatcher watcher : watchers(table)) {
            // A table map that does not fit has put the table in doubt, which has removed its watchers.
            watcher.read(watcher.view().decoder(map).orElseThrow(), event, output)
                    .ifPresent(transaction);
        }
    }

    /** Resolves the documents again, since a new unique index turns an array into an object in an equal schema. */
    public void afterDdl(List<TableId> tables) {
        tables.forEach(absent::confirm);
        tables.forEach(table -> unresolved.addAll(involving(table)));
    }

    /** The tables of these documents count as gone only once they have been seen again, or are released. */
    public void awaitConfirmation(Predicate<TableId> ofDocuments, Predicate<TableId> released) {
        definitions.stream()
                .filter(definition -> ofDocuments.test(definition.id()) && !released.test(definition.id()))
                .flatMap(definition -> definition.parts().stream())
                .map(DocumentPart::table)
                .filter(released.negate())
                .forEach(absent::awaitConfirmation);
    }

    public boolean isAnyLeftOut() {
        return !leftOut.isEmpty();
    }

    /** Makes the next {@link #resolve} look again at the tables that documents are waiting for. */
    public void retryTroubled() {
        unresolved.addAll(leftOut);
    }

    public boolean needsResolving() {
        if (!faultySince.isEmpty()) {
            faultySince.keySet().stream().filter(this::isOverdue).forEach(unresolved::add);
        }
        return !unresolved.isEmpty() && unresolved.stream().anyMatch(this::isCertain);
    }

    /** Announces each document whose tables have changed and are all certain again. */
    public void resolve(Connection connection, MissingTableLookup lookup) throws SQLException {
        for (DocumentDefinition definition :
                unresolved.stream().filter(this::isCertain).toList()) {
            DocumentResolver resolver = new DocumentResolver(connection, schemas.values(), definition);
            Optional<TableTrouble> trouble = absent.troubleOf(resolver.root, isAsStored(definition, resolver), lookup);
            if (trouble.isPresent()) {
                leaveOut(definition, trouble.get(), lookup);
                continue;
            }
            leftOut.remove(definition);
            if (!resolver.faults.isEmpty()) {
                waitForFix(definition, resolver.faults);
                continue;
            }
            faultySince.remove(definition);

            if (resolver.root.table() != null) {
                define(new JoinedDocument(definition, resolver.root), resolver, lookup);
            } else if (fingerprints.remove(definition.id()) != null) {
                out.accept(new BinlogItem.Dropped(definition.id(), markerSchema(definition, lookup)));
            }
            unresolved.remove(definition);
        }
        listWatchers();
    }

    /** Whether the documents were already made without the tables that are absent now. */
    private boolean isAsStored(DocumentDefinition definition, DocumentResolver resolver) {
        Long known = fingerprints.get(definition.id());
        if (resolver.root.table() == null) {
            return known == null;
        }
        return known != null
                && resolver.faults.isEmpty()
                && known == new JoinedDocument(definition, resolver.root).fingerprint();
    }

    private void leaveOut(DocumentDefinition definition, TableTrouble trouble, MissingTableLookup lookup) {
        documents.remove(definition);
        fingerprints.put(definition.id(), IN_DOUBT);
        faultySince.remove(definition);
        unresolved.remove(definition);
        leftOut.add(definition);
        out.accept(new BinlogItem.Troubled(definition.id(), trouble, markerSchema(definition, lookup)));
    }

    private void waitForFix(DocumentDefinition definition, List<ServerProblem> faults) {
        faultySince.putIfAbsent(definition, System.nanoTime());
        if (isOverdue(definition)) {
            throw new ConnectException(ServerProblem.report(faults));
        }
        doubt(definition);
        unresolved.remove(definition);
    }

    private boolean isOverdue(DocumentDefinition definition) {
        Long since = faultySince.get(definition);
        return since != null
                && System.nanoTime() - since > definition.columnWait().toNanos();
    }

    private void doubt(DocumentDefinition definition) {
        documents.remove(definition);
        fingerprints.put(definition.id(), IN_DOUBT);
        out.accept(new BinlogItem.InDoubt(definition.id()));
    }

    private void define(JoinedDocument document, DocumentResolver resolver, MissingTableLookup lookup) {
        boolean hasAllTables = resolver.root.withDescendants().allMatch(resolved -> resolved.table() != null);
        String leak = new JoinTable(document.root).guard().review(document, hasAllTables);
        if (leak != null) {
            leaveOut(document.definition, new TableTrouble(TableTrouble.Kind.UNUSABLE, leak), lookup);
            return;
        }
        JoinedDocument old = documents.put(document.definition, document);
        Long known = fingerprints.put(document.id(), document.fingerprint());
        // If a table's rows had changed with its schema, the old document would have been put in doubt.
        boolean same =
                (old != null && old.shape.equals(document.shape)) || (known != null && known == document.fingerprint());
        out.accept(new BinlogItem.Defined(
                document, same ? null : known == null ? RereadReason.FIRST_LOAD : RereadReason.DEFINITION_CHANGED));
        resolver.unindexed.forEach(problem -> LOG.warn("{}", problem.message()));
    }

    private void follow(TableId table, BinlogItem item) {
        absent.follow(table, item);
        if (item instanceof BinlogItem.Truncated || item instanceof BinlogItem.Dropped) {
            leftOut.stream()
                    .filter(definition -> definition.root().mayMean(table))
                    .forEach(definition -> out.accept(new BinlogItem.Truncated(definition.id())));
        }
        if (item instanceof BinlogItem.Defined defined) {
            schemas.put(table, (CapturedTable) defined.table());
            doubted.remove(table);
            // A table that only documents use is new to each run. Their fingerprints show whether it changed.
            redefine(table, defined.reason() != null && defined.reason() != RereadReason.FIRST_LOAD);
        } else if (item instanceof BinlogItem.InDoubt) {
            doubted.add(table);
            redefine(table, true);
        } else if (item instanceof BinlogItem.Dropped || item instanceof BinlogItem.Troubled) {
            schemas.remove(table);
            doubted.remove(table);
            redefine(table, true);
        } else if (item instanceof BinlogItem.StaleTable stale) {
            using(table).forEach(document -> out.accept(new BinlogItem.StaleTable(document.id(), stale.reason())));
        } else if (item instanceof BinlogItem.Truncated) {
            using(table)
                    .forEach(document -> out.accept(
                            document.root.id().equals(table)
                                    ? new BinlogItem.Truncated(document.id())
                                    : new BinlogItem.StaleTable(document.id(), RereadReason.EMBEDDED_TABLE_EMPTIED)));
        }
    }

    private void redefine(TableId table, boolean rowsChanged) {
        for (DocumentDefinition definition : involving(table)) {
            unresolved.add(definition);
            if (rowsChanged) {
                doubt(definition);
            }
        }
        listWatchers();
    }

    private void listWatchers() {
        watchers = documents.values().stream()
                .flatMap(document -> document.watchers.stream())
                .collect(Collectors.groupingBy(watcher -> watcher.view().id()));
    }

    private boolean isCertain(DocumentDefinition definition) {
        return doubted.stream().noneMatch(definition::involves);
    }

    private List<DocumentDefinition> involving(TableId table) {
        return definitions.stream()
                .filter(definition -> definition.involves(table))
                .toList();
    }

    private List<JoinedDocument> using(TableId table) {
        return documents.values().stream()
                .filter(document -> document.definition.involves(table))
                .toList();
    }

    /** Returns a topic schema that suffices to address a marker when the root table is gone. */
    private static TopicSchema markerSchema(DocumentDefinition definition, MissingTableLookup lookup) {
        return new JoinTable(lookup.remainsOf(definition.root().table())).feedOf(definition.name(), row -> row);
    }
}
