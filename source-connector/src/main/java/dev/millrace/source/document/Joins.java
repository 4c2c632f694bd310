package dev.millrace.source.document;

import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.mysql.column.Output;
import dev.millrace.source.mysql.connection.Problem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Absence;
import dev.millrace.source.mysql.table.Projection;
import dev.millrace.source.mysql.table.RowsEvent;
import dev.millrace.source.mysql.table.Table;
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
 * Stands in the stream of log items, and adds what each means for the joined documents. Items about tables that are
 * followed only for a document go no further. It outlives connections.
 */
public final class Joins implements Consumer<LogItem> {
    private static final Logger LOG = LoggerFactory.getLogger(Joins.class);
    private static final long IN_DOUBT = 0;

    private final List<Definition> definitions;
    private final Predicate<TableId> captures;
    private final Consumer<LogItem> out;
    private final Output output = new Output();
    private final Map<TableId, Long> fingerprints;
    private final Map<TableId, Table> layouts = new HashMap<>();
    private final Set<TableId> doubted = new HashSet<>();
    private final Map<Definition, Document> documents = new HashMap<>();
    private final Set<Definition> unresolved;
    private final Map<Definition, Long> faultySince = new HashMap<>();
    private final AbsentTables absent = new AbsentTables();
    /** Documents that wait for a table that cannot be read. */
    private final Set<Definition> leftOut = new HashSet<>();

    private Map<TableId, List<Watch>> watches = Map.of();

    /** {@code fingerprints} are those of the documents at the stored position. */
    public Joins(
            List<Definition> definitions,
            Predicate<TableId> captures,
            Map<TableId, Long> fingerprints,
            Consumer<LogItem> out) {
        this.definitions = definitions;
        this.captures = captures;
        this.fingerprints = new HashMap<>(fingerprints);
        this.out = out;
        unresolved = new LinkedHashSet<>(definitions);
    }

    @Override
    public void accept(LogItem item) {
        TableId table = item.about();
        if (table == null || item instanceof LogItem.Changes || item instanceof LogItem.CreationTime) {
            out.accept(item); // Only captured tables have changes, which spares each event the patterns.
            return;
        }
        if (Definition.isDocument(table) || captures.test(table)) {
            out.accept(item);
        }
        if (!involving(table).isEmpty()) {
            follow(table, item);
        }
    }

    /** The columns of this table by which a document's rows hang on the table above. */
    public List<String> joinColumns(TableId table) {
        return definitions.stream()
                .flatMap(definition -> definition.root.withDescendants())
                .filter(part -> part.mayMean(table))
                .flatMap(part -> part.ownJoinColumns().stream())
                .toList();
    }

    public List<Watch> watches(TableId table) {
        return watches.getOrDefault(table, List.of());
    }

    public void onRows(TableId table, TableMap map, RowsEvent event, Consumer<LogItem> transaction) {
        for (Watch watch : watches(table)) {
            // A map that does not fit has put the table in doubt, and that has ended its watches.
            watch.read(watch.view().decoder(map).orElseThrow(), event, output).ifPresent(transaction);
        }
    }

    /** A new unique index turns an array into an object, with no change of layout. */
    public void afterDdl(List<TableId> tables) {
        tables.forEach(absent::confirm);
        tables.forEach(table -> unresolved.addAll(involving(table)));
    }

    /** The tables of these documents count as gone only once they have been seen again, or are released. */
    public void awaitConfirmation(Predicate<TableId> ofDocuments, Predicate<TableId> released) {
        definitions.stream()
                .filter(definition -> ofDocuments.test(definition.id()) && !released.test(definition.id()))
                .flatMap(definition -> definition.root.withDescendants())
                .map(Part::table)
                .filter(released.negate())
                .forEach(absent::awaitConfirmation);
    }

    public boolean isAnyLeftOut() {
        return !leftOut.isEmpty();
    }

    /** Has the next {@link #resolve} look again at the tables that documents are waiting for. */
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
    public void resolve(Connection connection, Absence absence) throws SQLException {
        for (Definition definition : unresolved.stream().filter(this::isCertain).toList()) {
            Resolver resolver = new Resolver(connection, layouts.values(), definition);
            Optional<TableTrouble> trouble =
                    absent.troubleOf(resolver.root(), isAsStored(definition, resolver), absence);
            if (trouble.isPresent()) {
                leaveOut(definition, trouble.get(), absence);
                continue;
            }
            leftOut.remove(definition);
            if (!resolver.faults().isEmpty()) {
                waitUntilMended(definition, resolver.faults());
                continue;
            }
            faultySince.remove(definition);

            if (resolver.root().table() != null) {
                define(new Document(definition, resolver.root()), resolver, absence);
            } else if (fingerprints.remove(definition.id()) != null) {
                out.accept(new LogItem.Dropped(
                        definition.id(), Document.remainsOf(definition, absence.remainsOf(definition.root.table()))));
            }
            unresolved.remove(definition);
        }
        listWatches();
    }

    /** Whether the documents were already made without the tables that are absent now. */
    private boolean isAsStored(Definition definition, Resolver resolver) {
        Long known = fingerprints.get(definition.id());
        if (resolver.root().table() == null) {
            return known == null;
        }
        return known != null
                && resolver.faults().isEmpty()
                && known == new Document(definition, resolver.root()).fingerprint();
    }

    private void leaveOut(Definition definition, TableTrouble trouble, Absence absence) {
        documents.remove(definition);
        fingerprints.put(definition.id(), IN_DOUBT);
        faultySince.remove(definition);
        unresolved.remove(definition);
        leftOut.add(definition);
        out.accept(new LogItem.Troubled(
                definition.id(), trouble, Document.remainsOf(definition, absence.remainsOf(definition.root.table()))));
    }

    private void waitUntilMended(Definition definition, List<Problem> faults) {
        faultySince.putIfAbsent(definition, System.nanoTime());
        if (isOverdue(definition)) {
            throw new ConnectException(Problem.report(faults));
        }
        doubt(definition);
        unresolved.remove(definition);
    }

    private boolean isOverdue(Definition definition) {
        Long since = faultySince.get(definition);
        return since != null && System.nanoTime() - since > definition.timeToMend.toNanos();
    }

    private void doubt(Definition definition) {
        documents.remove(definition);
        fingerprints.put(definition.id(), IN_DOUBT);
        out.accept(new LogItem.InDoubt(definition.id()));
    }

    private void define(Document document, Resolver resolver, Absence absence) {
        boolean hasAllTables = resolver.root().withDescendants().allMatch(member -> member.table() != null);
        String leak = new Projection(document.root).guard().review(document, hasAllTables);
        if (leak != null) {
            leaveOut(document.definition, new TableTrouble(TableTrouble.Kind.UNUSABLE, leak), absence);
            return;
        }
        Document old = documents.put(document.definition, document);
        Long known = fingerprints.put(document.id(), document.fingerprint());
        // Had a table's rows changed with its layout, the old document would have been put in doubt.
        boolean same =
                (old != null && old.shape.equals(document.shape)) || (known != null && known == document.fingerprint());
        out.accept(new LogItem.Defined(
                document, same ? null : known == null ? Reason.FIRST_LOAD : Reason.DEFINITION_CHANGED));
        resolver.unindexed().forEach(problem -> LOG.warn("{}", problem.message()));
    }

    private void follow(TableId table, LogItem item) {
        absent.follow(table, item);
        if (item instanceof LogItem.Truncated || item instanceof LogItem.Dropped) {
            leftOut.stream()
                    .filter(definition -> definition.root.mayMean(table))
                    .forEach(definition -> out.accept(new LogItem.Truncated(definition.id())));
        }
        if (item instanceof LogItem.Defined defined) {
            layouts.put(table, (Table) defined.table());
            doubted.remove(table);
            // A table that only documents use is new to each run, and their fingerprints speak for it.
            redefine(table, defined.reason() != null && defined.reason() != Reason.FIRST_LOAD);
        } else if (item instanceof LogItem.InDoubt) {
            doubted.add(table);
            redefine(table, true);
        } else if (item instanceof LogItem.Dropped || item instanceof LogItem.Troubled) {
            layouts.remove(table);
            doubted.remove(table);
            redefine(table, true);
        } else if (item instanceof LogItem.StaleTable stale) {
            using(table).forEach(document -> out.accept(new LogItem.StaleTable(document.id(), stale.reason())));
        } else if (item instanceof LogItem.Truncated) {
            using(table)
                    .forEach(document -> out.accept(
                            document.root.id().equals(table)
                                    ? new LogItem.Truncated(document.id())
                                    : new LogItem.StaleTable(document.id(), Reason.EMBEDDED_TABLE_EMPTIED)));
        }
    }

    private void redefine(TableId table, boolean rowsChanged) {
        for (Definition definition : involving(table)) {
            unresolved.add(definition);
            if (rowsChanged) {
                doubt(definition);
            }
        }
        listWatches();
    }

    private void listWatches() {
        watches = documents.values().stream()
                .flatMap(document -> document.watches.stream())
                .collect(Collectors.groupingBy(watch -> watch.view().id()));
    }

    private boolean isCertain(Definition definition) {
        return doubted.stream().noneMatch(definition::involves);
    }

    private List<Definition> involving(TableId table) {
        return definitions.stream()
                .filter(definition -> definition.involves(table))
                .toList();
    }

    private List<Document> using(TableId table) {
        return documents.values().stream()
                .filter(document -> document.definition.involves(table))
                .toList();
    }
}
