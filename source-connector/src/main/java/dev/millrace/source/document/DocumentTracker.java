package dev.millrace.source.document;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.JoinTable;
import dev.millrace.source.mysql.table.MissingTableLookup;
import dev.millrace.source.mysql.table.RowsEvent;
import dev.millrace.source.mysql.table.TableCatalog;
import dev.millrace.source.mysql.table.TableMap;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes binlog items on, and adds the items that follow from them for the joined documents. Items about tables that
 * only documents use are not passed on. The tracker survives reconnections.
 */
public final class DocumentTracker implements Consumer<BinlogItem> {
    private static final Logger LOG = LoggerFactory.getLogger(DocumentTracker.class);
    private static final long IN_DOUBT = 0;

    private final DocumentCatalog catalog;
    private final Map<TableId, DocumentDefinition> definitions = new LinkedHashMap<>();
    private final Map<TableId, Set<DocumentDefinition>> byTable = new TreeMap<>(TableId.ANY_CASE);
    private final Predicate<TableId> captures;
    private final Consumer<BinlogItem> out;
    private final ValueWriter output = new ValueWriter();
    private final Map<TableId, Long> fingerprints;
    private final TablesByName schemas = new TablesByName(List.of());
    private final Set<TableId> doubted = new HashSet<>();
    private final Map<DocumentDefinition, JoinedDocument> documents = new HashMap<>();
    private final Set<DocumentDefinition> unresolved = new LinkedHashSet<>();
    private final Map<DocumentDefinition, Long> faultySince = new HashMap<>();
    private final AbsentTables absent = new AbsentTables();
    /** These documents wait for a table that cannot be read. */
    private final Set<DocumentDefinition> leftOut = new HashSet<>();

    /** This is null after a change to the documents, until it is needed. */
    private @Nullable Map<TableId, List<TableWatcher>> watchers;

    /** {@code fingerprints} are those of the documents at the stored position. */
    public DocumentTracker(
            DocumentCatalog catalog,
            Predicate<TableId> captures,
            Map<TableId, Long> fingerprints,
            Consumer<BinlogItem> out) {
        this.catalog = catalog;
        this.captures = captures;
        this.fingerprints = new HashMap<>(fingerprints);
        this.out = out;
    }

    /** Finds the documents' shards and views. Call it on each connection, before the tables are listed. */
    public void open(Connection connection, TableCatalog tables) throws SQLException {
        catalog.open(connection, tables, fingerprints.keySet()).forEach(this::adopt);
        for (TableId stored : List.copyOf(fingerprints.keySet())) {
            if (!definitions.containsKey(stored)) { // The settings have other shards now.
                fingerprints.remove(stored);
                out.accept(new BinlogItem.Dropped(
                        stored, markerSchema(stored, catalog.templateOf(stored).declared, tables::remainsOf)));
            }
        }
    }

    /** Looks for views that have changed, and again at the tables that documents are waiting for. */
    public void recheck(Connection connection) throws SQLException {
        unresolved.addAll(leftOut);
        catalog.refreshViews(connection);
    }

    /** Whether a view has led to more tables, which the stream follows only from its next connection on. */
    public boolean needsNewConnection() {
        return catalog.followsMoreTables();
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
        if (catalog.involves(table)) {
            follow(table, item);
        }
    }

    /** Returns the columns of this table that are part of a join key. */
    public List<String> joinColumns(TableId table) {
        Stream<String> declared = involving(table).stream()
                .flatMap(definition -> definition.parts().stream())
                .filter(part -> part.table().equalsIgnoreCase(table))
                .flatMap(part -> part.ownJoinColumns().stream());
        return Stream.concat(
                        declared, watchers(table).stream().flatMap(watcher -> watcher.view().keyColumns().stream()))
                .distinct()
                .toList();
    }

    public List<TableWatcher> watchers(TableId table) {
        if (watchers == null) {
            watchers = documents.values().stream()
                    .flatMap(document -> document.watchers.stream())
                    .collect(Collectors.groupingBy(watcher -> watcher.view().id()));
        }
        return watchers.getOrDefault(table, List.of());
    }

    public void onRows(TableId table, TableMap map, RowsEvent event, Consumer<BinlogItem> transaction) {
        for (TableWatcher watcher : watchers(table)) {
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
        definitions.values().stream()
                .filter(definition -> ofDocuments.test(definition.id()) && !released.test(definition.id()))
                .flatMap(definition -> definition.tables().stream())
                .filter(released.negate())
                .forEach(absent::awaitConfirmation);
    }

    public boolean isAnyLeftOut() {
        return !leftOut.isEmpty();
    }

    public boolean needsResolving() {
        if (!faultySince.isEmpty()) {
            faultySince.keySet().stream().filter(this::isOverdue).forEach(unresolved::add);
        }
        return catalog.hasPending()
                || (!unresolved.isEmpty() && unresolved.stream().anyMatch(this::isCertain));
    }

    /** Announces each document whose tables have changed and are all certain again. */
    public void resolve(Connection connection, TableCatalog tables, MissingTableLookup lookup) throws SQLException {
        catalog.definePending(connection).forEach(this::adopt);
        watchers = null;
        if (needsNewConnection()) {
            return;
        }
        for (DocumentDefinition definition :
                unresolved.stream().filter(this::isCertain).toList()) {
            try {
                resolve(definition, new DocumentResolver(connection, tables, schemas, definition), lookup);
            } catch (SQLException e) {
                if (!TableProbe.isLockTimeout(e)) {
                    throw e;
                }
                leaveOut(definition, TableTrouble.locked("a table of " + definition.id()), lookup);
            }
        }
    }

    private void resolve(DocumentDefinition definition, DocumentResolver resolver, MissingTableLookup lookup)
            throws SQLException {
        Optional<TableTrouble> trouble =
                absent.troubleOf(resolver.missing.keySet(), isAsStored(definition, resolver), lookup);
        if (trouble.isPresent()) {
            leaveOut(definition, trouble.get(), lookup);
            return;
        }
        leftOut.remove(definition);
        if (!resolver.faults.isEmpty()) {
            waitForFix(definition, resolver.faults, lookup);
            return;
        }
        faultySince.remove(definition);
        unresolved.remove(definition);
        if (resolver.root.table() != null) {
            define(resolver.document(), resolver, lookup);
            return;
        }
        if (fingerprints.remove(definition.id()) != null) {
            out.accept(new BinlogItem.Dropped(
                    definition.id(), markerSchema(definition.id(), definition, lookup::remainsOf)));
        }
        if (definition.isShard()) {
            catalog.forget(definition);
            forget(definition);
        }
    }

    /** Begins to follow a definition, in the place of any that its views gave before. */
    private void adopt(DocumentDefinition definition) {
        DocumentDefinition earlier = definitions.get(definition.id());
        if (!definition.equals(earlier)) {
            if (earlier != null) {
                doubt(earlier);
                forget(earlier);
            }
            definitions.put(definition.id(), definition);
            definition
                    .tables()
                    .forEach(table -> byTable.computeIfAbsent(table, unused -> new LinkedHashSet<>())
                            .add(definition));
            unresolved.add(definition);
        }
    }

    private void forget(DocumentDefinition definition) {
        definitions.remove(definition.id());
        definition
                .tables()
                .forEach(table -> byTable.computeIfPresent(
                        table, (unused, all) -> all.remove(definition) && all.isEmpty() ? null : all));
        Stream.of(documents.keySet(), faultySince.keySet(), unresolved, leftOut).forEach(set -> set.remove(definition));
    }

    /** Whether the documents were already made without the tables that are absent now. */
    private boolean isAsStored(DocumentDefinition definition, DocumentResolver resolver) {
        Long known = fingerprints.get(definition.id());
        if (resolver.root.table() == null) {
            return known == null;
        }
        return known != null
                && resolver.faults.isEmpty()
                && known == resolver.document().fingerprint();
    }

    private void leaveOut(DocumentDefinition definition, TableTrouble trouble, MissingTableLookup lookup) {
        documents.remove(definition);
        fingerprints.put(definition.id(), IN_DOUBT);
        faultySince.remove(definition);
        unresolved.remove(definition);
        leftOut.add(definition);
        out.accept(new BinlogItem.Troubled(
                definition.id(), trouble, markerSchema(definition.id(), definition, lookup::remainsOf)));
    }

    /** A statement or a shard waits for as long as it takes, since the task's other tables and shards must go on. */
    private void waitForFix(DocumentDefinition definition, List<ServerProblem> faults, MissingTableLookup lookup) {
        if (definition.statement() != null || definition.isShard() || definition.fault() != null) {
            String message = definition.id() + " is not renewed. "
                    + ServerProblem.report(faults).replace('\n', ' ');
            leaveOut(definition, new TableTrouble(TableTrouble.Kind.UNUSABLE, message), lookup);
            return;
        }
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
        watchers = null;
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
        if (old == null) {
            document.missingIndexes().forEach(LOG::warn);
        }
    }

    private void follow(TableId table, BinlogItem item) {
        absent.follow(table, item);
        if (item instanceof BinlogItem.Defined || item instanceof BinlogItem.Troubled) {
            catalog.noteTable(table);
        }
        if (item instanceof BinlogItem.Truncated || item instanceof BinlogItem.Dropped) {
            // Only a statement's analysis tells whether its rows go with those of its first table.
            involving(table).stream()
                    .filter(definition -> leftOut.contains(definition)
                            && definition.root().table().equalsIgnoreCase(table))
                    .filter(definition -> definition.statement() == null || item instanceof BinlogItem.Dropped)
                    .forEach(definition -> out.accept(new BinlogItem.Truncated(definition.id())));
        }
        if (item instanceof BinlogItem.Defined defined) {
            schemas.put((CapturedTable) defined.table());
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
                            document.isRootedIn(table)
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
    }

    private boolean isCertain(DocumentDefinition definition) {
        return doubted.stream().noneMatch(definition::involves);
    }

    private List<DocumentDefinition> involving(TableId table) {
        return List.copyOf(byTable.getOrDefault(table, Set.of()));
    }

    private List<JoinedDocument> using(TableId table) {
        return involving(table).stream()
                .map(documents::get)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Returns a topic schema that suffices to address a marker when the root table is gone. */
    private static TopicSchema markerSchema(
            TableId id, DocumentDefinition definition, Function<TableId, CapturedTable> remainsOf) {
        return new JoinTable(remainsOf.apply(definition.originTable()))
                .topicOf(definition.name(), List.of(), DocumentTemplate.shardText(id), row -> row);
    }
}
