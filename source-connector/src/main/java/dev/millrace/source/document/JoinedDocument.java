package dev.millrace.source.document;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.RowCondition;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.Fingerprint;
import dev.millrace.source.mysql.table.JoinQuery;
import dev.millrace.source.mysql.table.JoinTable;
import dev.millrace.source.mysql.table.KeyedStatement;
import dev.millrace.source.mysql.table.Relation;
import dev.millrace.source.mysql.table.RootPath;
import dev.millrace.source.mysql.table.WatchedTable;
import dev.millrace.source.select.SelectPlan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.jspecify.annotations.Nullable;

/** A document definition resolved against the current tables: the documents' schema, and the queries for them. */
public final class JoinedDocument implements Relation {
    final DocumentDefinition definition;
    /** The root table or the statement's result, with the columns that documents show. */
    final CapturedTable root;

    /** Gives the root rows. It is null if those are a table's. */
    final @Nullable KeyedStatement statement;

    final ShardKeys shard;
    /** This query finds which root rows meet the root's condition. It is null if there is no condition. */
    final @Nullable JoinQuery rootFilter;

    final List<EmbeddedField> embeds;
    final List<CapturedTable> tables;
    final List<TableWatcher> watchers = new ArrayList<>();
    /** This text describes all that decides the documents' content, except for the tables' schemas. */
    final String shape;

    private final long schemaFingerprint;
    private final TopicSchema topicSchema;
    private final List<String> advice;

    JoinedDocument(DocumentDefinition definition, ResolvedPart top, @Nullable SelectPlan plan, List<String> advice) {
        this.definition = definition;
        this.advice = advice;
        statement = plan == null ? null : plan.statement();
        shard = new ShardKeys(definition.shard());
        root = plan == null ? top.view() : plan.statement().result();
        RowCondition where = plan == null ? top.part().where() : RowCondition.ALWAYS;
        CapturedTable keys = root.keyedBy(root.keyColumns());
        rootFilter = where.equals(RowCondition.ALWAYS)
                ? null
                : new JoinQuery(
                        keys,
                        keys.keyColumns(),
                        null,
                        List.of(new JoinQuery.Step(keys, where, List.of(), List.of())),
                        0);
        embeds = EmbeddedField.under(List.of(top), statement);
        List<ResolvedPart> parts = top.withDescendants().toList();
        if (plan == null) {
            watch(top, RootPath.ofRoot(keys), parts);
        } else {
            for (WatchedTable watched : plan.watched()) {
                watchers.add(new TableWatcher(id(), shard, parts.size() + watchers.size(), watched));
            }
            top.embeds()
                    .forEach(embed -> watchEmbedded(
                            embed, view -> plan.pathFrom(view, embed.part().parentJoinColumns()), parts));
        }
        Stream<CapturedTable> selected = plan == null ? Stream.empty() : plan.tables().stream();
        tables = Stream.concat(
                        selected,
                        parts.stream()
                                .skip(plan == null ? 0 : 1)
                                .map(ResolvedPart::table)
                                .filter(Objects::nonNull))
                .distinct()
                .toList();
        shape = parts.stream()
                .map(JoinedDocument::describe)
                .collect(Collectors.joining("\n", plan == null ? "" : plan.shape(), ""));

        List<Field> columns = root.topicSchema().rowType().schema().fields();
        topicSchema = new JoinTable(root)
                .topicOf(
                        definition.name(),
                        List.copyOf(definition.shard().values().keySet()),
                        definition.shard().toString(),
                        row -> EmbeddedField.addFields(row, columns, embeds));
        schemaFingerprint = Fingerprint.of(
                shape + tables.stream().map(CapturedTable::schemaFingerprint).toList());
    }

    @Override
    public TableId id() {
        return definition.id();
    }

    @Override
    public long schemaFingerprint() {
        return schemaFingerprint;
    }

    @Override
    public long fingerprint() {
        return root.settings().withTransforms(schemaFingerprint, topicSchema);
    }

    @Override
    public TopicSchema topicSchema() {
        return topicSchema;
    }

    @Override
    public RowKey parseKey(JsonNode given) {
        return shard.added(root.parseKey(shard.removed(given)));
    }

    public List<TableId> tableIds() {
        return tables.stream().map(CapturedTable::id).toList();
    }

    /** The table with one row for each document, or else the first that is read. */
    public TableId rootId() {
        CapturedTable stored = storedRoot();
        return (stored == null ? tables.get(0) : stored).id();
    }

    public boolean hasStatement() {
        return statement != null;
    }

    /** Says for each table what a change to it costs. */
    public List<String> costs() {
        Function<TableWatcher, String> alike = watcher -> watcher.view().id() + watcher.consequence();
        return watchers.stream()
                .collect(Collectors.groupingBy(alike, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(TableWatcher::cost)
                .toList();
    }

    /** Names the indexes that its statement would gain from, each with its CREATE INDEX. */
    public List<String> missingIndexes() {
        return advice;
    }

    /** Whether there are no documents while this table is empty. */
    boolean isRootedIn(TableId table) {
        CapturedTable stored = storedRoot();
        return stored != null && stored.id().equals(table);
    }

    private @Nullable CapturedTable storedRoot() {
        return statement == null ? root : statement.root();
    }

    private void watch(ResolvedPart resolved, @Nullable RootPath path, List<ResolvedPart> parts) {
        WatchedTable watched = new WatchedTable(resolved.existing(), resolved.usedColumns(), null, path);
        watchers.add(new TableWatcher(id(), shard, parts.indexOf(resolved), watched));
        for (ResolvedPart embed : resolved.embeds()) {
            watchEmbedded(
                    embed,
                    view -> path == null
                            ? null
                            : new RootPath(view, embed.part().parentJoinColumns(), path, false),
                    parts);
        }
    }

    /** {@code pathFrom} takes the table keyed by its join columns. */
    private void watchEmbedded(
            ResolvedPart embed, Function<CapturedTable, @Nullable RootPath> pathFrom, List<ResolvedPart> parts) {
        if (embed.table() != null) {
            watch(embed, pathFrom.apply(embed.existing().keyedBy(embed.part().ownJoinColumns())), parts);
        }
    }

    /** This text goes into a stored fingerprint, so it must not change from one release to the next. */
    private static String describe(ResolvedPart resolved) {
        DeclaredPart part = resolved.part();
        return String.join(
                "\0",
                part.setting(),
                part.role().name(),
                resolved.table() == null ? "" : resolved.existing().id().quoted(),
                Boolean.toString(resolved.unique()),
                String.join(",", part.columns()),
                part.where().sql(),
                String.join(",", part.parentJoinColumns()),
                String.join(",", part.ownJoinColumns()),
                part.order().stream()
                        .map(sort -> sort.column() + ' ' + sort.descending())
                        .collect(Collectors.joining(",")));
    }
}
