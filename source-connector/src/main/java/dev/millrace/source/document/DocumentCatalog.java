package dev.millrace.source.document;

import static java.util.Objects.requireNonNull;

import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.TableCatalog;
import dev.millrace.source.select.SelectStatement;
import dev.millrace.source.select.Shard;
import dev.millrace.source.select.TablePattern;
import dev.millrace.source.select.ViewCatalog;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The documents that there are, given the server's shards and views, and the tables that they read. Any thread may ask
 * about a table, but only one may do the rest.
 */
public final class DocumentCatalog {
    private final List<DocumentTemplate> templates;
    private final List<TablePattern> keyedTables;
    private final List<TablePattern> tablesShownWhole;
    private final ViewCatalog views = new ViewCatalog();
    private final Map<TableId, DocumentDefinition> definitions = new LinkedHashMap<>();
    private final Map<TableId, Set<TableId>> documentsByTable = new TreeMap<>(TableId.ANY_CASE);

    /** The shards whose definitions must be worked out, each with its template. */
    private final Map<TableId, Map.Entry<DocumentTemplate, Shard>> pending = new LinkedHashMap<>();

    /** The tables that only views name. They stay followed when a view changes, until the task stops. */
    private final Set<TableId> underViews = new ConcurrentSkipListSet<>(TableId.ANY_CASE);

    private boolean followsMoreTables;

    DocumentCatalog(List<DocumentTemplate> templates) {
        this.templates = templates;
        keyedTables = patterns(DocumentDefinition::keyedTables);
        tablesShownWhole = patterns(DocumentDefinition::tablesShownWhole);
    }

    public static DocumentCatalog none() {
        return new DocumentCatalog(List.of());
    }

    /** Lists the documents' names, without shards. */
    public List<TableId> declared() {
        return templates.stream().map(template -> template.declared.id()).toList();
    }

    public boolean involves(TableId table) {
        return underViews.contains(table) || templates.stream().anyMatch(template -> template.involves(table));
    }

    /** Whether only statements read the table, so that it needs no key. */
    public boolean onlySelectsFrom(TableId table) {
        return involves(table) && !matchesAny(keyedTables, table);
    }

    /** Whether a column that this table gains, or renames, appears in documents without being listed. */
    public boolean showsAllColumnsOf(TableId table) {
        return matchesAny(tablesShownWhole, table);
    }

    /**
     * Looks at the server's shards and views, and returns the definitions. The tables that they read are followed from
     * now on.
     *
     * @param stored documents that an offset lists; a shard among them is defined even if its tables are gone
     */
    public List<DocumentDefinition> open(Connection connection, TableCatalog catalog, Collection<TableId> stored)
            throws SQLException {
        if (!templates.isEmpty()) {
            for (DocumentTemplate template : templates) {
                if (!template.isSharded()) {
                    want(template, Shard.NONE);
                }
                stored.forEach(id -> template.storedShard(id).ifPresent(shard -> want(template, shard)));
            }
            catalog.tables(connection).forEach(this::noteTable);
            refreshViews(connection);
            definePending(connection);
        }
        followsMoreTables = false;
        return all();
    }

    List<DocumentDefinition> all() {
        return List.copyOf(definitions.values());
    }

    boolean has(TableId document) {
        return definitions.containsKey(document);
    }

    DocumentDefinition get(TableId document) {
        return requireNonNull(definitions.get(document));
    }

    /** Lists the definitions that read this table. */
    List<DocumentDefinition> involving(TableId table) {
        return documentsByTable.getOrDefault(table, Set.of()).stream()
                .map(this::get)
                .toList();
    }

    /** Returns the root tables of the sharded documents that have no shard. */
    public List<ServerProblem> unmatched() {
        return templates.stream()
                .map(template -> template.declared)
                .filter(declared -> definitions.keySet().stream()
                        .noneMatch(id -> id.withoutShard().equals(declared.id())))
                .map(declared -> new ServerProblem(
                        declared.root().tableSetting(),
                        "No table matches " + declared.root().table()
                                + ". Check its spelling, the setting shards, and that the user has SELECT on it."))
                .toList();
    }

    /** Notes a table that may be the root of a new shard. */
    void noteTable(TableId table) {
        templates.forEach(template -> template.shardOf(table).ifPresent(shard -> want(template, shard)));
    }

    /** Notes the documents whose views have changed, and the shards whose roots are new views. */
    void refreshViews(Connection connection) throws SQLException {
        Set<TableId> changed = new TreeSet<>(TableId.ANY_CASE);
        changed.addAll(templates.isEmpty() ? Set.of() : views.refresh(connection));
        views.names().forEach(this::noteTable);
        for (DocumentDefinition definition : definitions.values()) {
            SelectStatement statement = definition.statement();
            if (definition.fault() != null
                    || definition.tables().stream().anyMatch(changed::contains)
                    || (statement != null && statement.views().stream().anyMatch(changed::contains))) {
                pending.put(definition.id(), Map.entry(templateOf(definition.id()), definition.shard()));
            }
        }
    }

    boolean hasPending() {
        return !pending.isEmpty();
    }

    /** Works out the definitions that are due, and returns those that are new or have changed. */
    List<DocumentDefinition> definePending(Connection connection) throws SQLException {
        List<DocumentDefinition> changed = new ArrayList<>();
        for (Map.Entry<TableId, Map.Entry<DocumentTemplate, Shard>> due : pending.entrySet()) {
            DocumentDefinition earlier = definitions.get(due.getKey());
            DocumentDefinition now =
                    due.getValue().getKey().define(due.getValue().getValue(), earlier, connection, views);
            if (earlier == null || !earlier.isSameAs(now)) {
                changed.add(now);
            }
        }
        pending.clear();
        for (DocumentDefinition definition : changed) {
            remove(definition.id());
            definitions.put(definition.id(), definition);
            for (TableId table : definition.tables()) {
                documentsByTable
                        .computeIfAbsent(table, unused -> new LinkedHashSet<>())
                        .add(definition.id());
                followsMoreTables |= !involves(table) && underViews.add(table);
            }
            definition.tablesShownWhole().stream()
                    .filter(table -> !showsAllColumnsOf(table))
                    .forEach(table -> tablesShownWhole.add(new TablePattern(table)));
        }
        return changed;
    }

    /** Whether a view has led to a table that was not followed when {@link #open} was last called. */
    boolean followsMoreTables() {
        return followsMoreTables;
    }

    DocumentTemplate templateOf(TableId document) {
        return templates.stream()
                .filter(template -> template.declared.id().equals(document.withoutShard()))
                .findFirst()
                .orElseThrow();
    }

    void remove(TableId document) {
        DocumentDefinition old = definitions.remove(document);
        for (TableId table : old == null ? List.<TableId>of() : old.tables()) {
            documentsByTable.computeIfPresent(
                    table, (unused, all) -> all.remove(document) && all.isEmpty() ? null : all);
        }
    }

    private void want(DocumentTemplate template, Shard shard) {
        TableId id = DocumentDefinition.idOf(template.declared.name(), shard);
        if (!definitions.containsKey(id)) {
            pending.put(id, Map.entry(template, shard));
        }
    }

    private List<TablePattern> patterns(Function<DocumentDefinition, List<TableId>> tables) {
        return templates.stream()
                .flatMap(template -> tables.apply(template.declared).stream())
                .map(TablePattern::new)
                .collect(Collectors.toCollection(CopyOnWriteArrayList::new));
    }

    private static boolean matchesAny(List<TablePattern> patterns, TableId table) {
        return patterns.stream().anyMatch(pattern -> pattern.match(table).isPresent());
    }
}
