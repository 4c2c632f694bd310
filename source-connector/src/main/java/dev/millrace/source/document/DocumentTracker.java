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
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Passes binlog items on, and adds the items that follow from them for the documents. Items about tables that only
 * documents use are not passed on. The tracker survives reconnections.
 */
public final class DocumentTracker implements Consumer<BinlogItem> {
    private final DocumentCatalog catalog;
    private final DocumentStates states;
    private final Predicate<TableId> captures;
    private final Consumer<BinlogItem> out;
    private final ValueWriter output = new ValueWriter();
    private final TablesByName schemas = new TablesByName(List.of());
    private final Set<TableId> doubted = new HashSet<>();
    private final AbsentTables absent = new AbsentTables();

    /** These documents must be matched with their tables again. */
    private final Set<TableId> unresolved = new LinkedHashSet<>();

    /** {@code fingerprints} are those of the documents at the stored position. */
    public DocumentTracker(
            DocumentCatalog catalog,
            Predicate<TableId> captures,
            Map<TableId, Long> fingerprints,
            Consumer<BinlogItem> out) {
        this.catalog = catalog;
        this.captures = captures;
        this.out = out;
        states = new DocumentStates(fingerprints, out);
    }

    /** Finds the documents' shards and views. Call it on each connection, before the tables are listed. */
    public void open(Connection connection, TableCatalog tables) throws SQLException {
        catalog.open(connection, tables, states.announced()).forEach(this::adopt);
        for (TableId stored : states.announced()) {
            if (!catalog.has(stored)) { // The settings give other shards now.
                states.drop(stored, markerSchema(stored, catalog.templateOf(stored).declared, tables::remainsOf));
            }
        }
    }

    /** Looks for views that have changed, and again at the tables that documents are waiting for. */
    public void recheck(Connection connection) throws SQLException {
        unresolved.addAll(states.leftOut());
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
        Stream<String> declared = catalog.involving(table).stream()
                .flatMap(definition -> definition.parts().stream())
                .filter(part -> part.table().equalsIgnoreCase(table))
                .flatMap(part -> part.ownJoinColumns().stream());
        Stream<String> found = watchers(table).stream().flatMap(watcher -> watcher.view().keyColumns().stream());
        return Stream.concat(declared, found).distinct().toList();
    }

    public List<TableWatcher> watchers(TableId table) {
        return states.watchers(table);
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
        tables.forEach(table -> redefine(table, false));
    }

    /** The tables of these documents count as gone only once they have been seen again, or are released. */
    public void awaitConfirmation(Predicate<TableId> ofDocuments, Predicate<TableId> released) {
        catalog.all().stream()
                .filter(definition -> ofDocuments.test(definition.id()) && !released.test(definition.id()))
                .flatMap(definition -> definition.tables().stream())
                .filter(released.negate())
                .forEach(absent::awaitConfirmation);
    }

    public boolean isAnyLeftOut() {
        return !states.leftOut().isEmpty();
    }

    public boolean needsResolving() {
        unresolved.addAll(states.overdue());
        return catalog.hasPending()
                || (!unresolved.isEmpty() && unresolved.stream().anyMatch(this::isCertain));
    }

    /** Announces each document whose tables have changed and are all certain again. */
    public void resolve(Connection connection, TableCatalog tables, MissingTableLookup lookup) throws SQLException {
        catalog.definePending(connection).forEach(this::adopt);
        if (needsNewConnection()) {
            return;
        }
        for (TableId id : unresolved.stream().filter(this::isCertain).toList()) {
            DocumentDefinition definition = catalog.get(id);
            TopicSchema remains = markerSchema(id, definition, lookup::remainsOf);
            try {
                DocumentResolver resolver =
                        new DocumentResolver(connection, tables, schemas, definition, states.lastRoot(id));
                absent.troubleOf(resolver.missing.keySet(), states.isAsStored(id, resolver), lookup)
                        .ifPresentOrElse(
                                trouble -> states.leaveOut(id, trouble, remains),
                                () -> announce(definition, resolver, remains));
            } catch (SQLException e) {
                if (!TableProbe.isLockTimeout(e)) {
                    throw e;
                }
                states.leaveOut(id, TableTrouble.locked("a table of " + id), remains);
            }
            unresolved.remove(id);
        }
    }

    private void announce(DocumentDefinition definition, DocumentResolver resolver, TopicSchema remains) {
        TableId id = definition.id();
        if (!resolver.faults.isEmpty() && definition.pausesAtFaults()) {
            String faults = ServerProblem.report(resolver.faults).replace('\n', ' ');
            states.leaveOut(
                    id, new TableTrouble(TableTrouble.Kind.UNUSABLE, id + " is not renewed. " + faults), remains);
        } else if (!resolver.faults.isEmpty()) {
            states.waitForFix(definition, resolver.faults);
        } else if (resolver.root.table() == null) {
            states.drop(id, remains);
            if (definition.isShard()) {
                states.forgetRoot(id);
                catalog.remove(id);
            }
        } else {
            JoinedDocument document = resolver.document();
            String leak = new JoinTable(document.root).guard().review(document, resolver.missing.isEmpty());
            if (leak == null) {
                states.define(document, resolver.unindexed);
            } else {
                states.leaveOut(id, new TableTrouble(TableTrouble.Kind.UNUSABLE, leak), remains);
            }
        }
    }

    /** Takes a definition in the place of any that its views gave before, which may have read other tables. */
    private void adopt(DocumentDefinition definition) {
        unresolved.add(definition.id());
        if (states.defined(definition.id())
                .filter(old -> !old.definition.equals(definition))
                .isPresent()) {
            states.doubt(definition.id());
            states.forgetRoot(definition.id());
        }
    }

    private void follow(TableId table, BinlogItem item) {
        absent.follow(table, item);
        if (item instanceof BinlogItem.Defined || item instanceof BinlogItem.Troubled) {
            catalog.noteTable(table);
        }
        if (item instanceof BinlogItem.Truncated || item instanceof BinlogItem.Dropped) {
            catalog.involving(table).stream()
                    .filter(definition -> states.leftOut().contains(definition.id()))
                    .filter(definition -> definition.root().table().equalsIgnoreCase(table))
                    .filter(definition -> definition.statement() == null)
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
        for (DocumentDefinition definition : catalog.involving(table)) {
            unresolved.add(definition.id());
            if (rowsChanged) {
                states.doubt(definition.id());
            }
        }
    }

    private boolean isCertain(TableId document) {
        return doubted.stream().noneMatch(catalog.get(document)::involves);
    }

    private List<JoinedDocument> using(TableId table) {
        return catalog.involving(table).stream()
                .flatMap(definition -> states.defined(definition.id()).stream())
                .toList();
    }

    /** Returns a topic schema that suffices to address a marker when the root table is gone. */
    private static TopicSchema markerSchema(
            TableId id, DocumentDefinition definition, Function<TableId, CapturedTable> remainsOf) {
        return new JoinTable(remainsOf.apply(definition.originTable()))
                .topicOf(definition.name(), List.of(), DocumentTemplate.shardText(id), row -> row);
    }
}
