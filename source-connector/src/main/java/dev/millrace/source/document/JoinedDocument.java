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
import dev.millrace.source.mysql.table.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Field;
import org.jspecify.annotations.Nullable;

/** A document definition resolved against the current tables: the documents' schema, and the queries for them. */
public final class JoinedDocument implements Relation {
    final DocumentDefinition definition;
    /** The root table, with the columns that documents show. */
    final CapturedTable root;
    /** This query finds which root rows meet the root's condition. It is null if there is no condition. */
    final @Nullable JoinQuery rootFilter;

    final List<EmbeddedField> embeds;
    final List<CapturedTable> tables;
    final List<PartWatcher> watchers = new ArrayList<>();
    /** This text describes all that decides the documents' content, except for the tables' schemas. */
    final String shape;

    private final long fingerprint;
    private final TopicSchema topicSchema;

    JoinedDocument(DocumentDefinition definition, ResolvedPart top) {
        this.definition = definition;
        root = top.view();
        RowCondition where = top.part().where();
        CapturedTable keys = root.keyedBy(root.keyColumns());
        rootFilter = where.equals(RowCondition.ALWAYS)
                ? null
                : new JoinQuery(keys, List.of(new JoinQuery.Step(keys, where, List.of(), List.of())), 0);
        embeds = EmbeddedField.under(List.of(top));
        List<ResolvedPart> parts = top.withDescendants().toList();
        tables = parts.stream()
                .map(ResolvedPart::table)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        addWatchers(List.of(top), parts);
        shape = parts.stream().map(JoinedDocument::describe).collect(Collectors.joining("\n"));
        fingerprint = Fingerprint.of(
                shape + tables.stream().map(CapturedTable::fingerprint).toList());
        List<Field> columns = root.topicSchema().rowType().schema().fields();
        topicSchema =
                new JoinTable(root).feedOf(definition.name(), row -> EmbeddedField.addFields(row, columns, embeds));
    }

    @Override
    public TableId id() {
        return definition.id();
    }

    @Override
    public long fingerprint() {
        return fingerprint;
    }

    @Override
    public TopicSchema topicSchema() {
        return topicSchema;
    }

    @Override
    public RowKey parseKey(JsonNode given) {
        return root.parseKey(given);
    }

    public List<TableId> tableIds() {
        return tables.stream().map(CapturedTable::id).toList();
    }

    public TableId rootId() {
        return root.id();
    }

    private void addWatchers(List<ResolvedPart> path, List<ResolvedPart> parts) {
        ResolvedPart resolved = path.get(path.size() - 1);
        if (resolved.table() != null) {
            watchers.add(new PartWatcher(id(), parts.indexOf(resolved), path));
            for (ResolvedPart embed : resolved.embeds()) {
                List<ResolvedPart> longer = new ArrayList<>(path);
                longer.add(embed);
                addWatchers(longer, parts);
            }
        }
    }

    /** This text goes into a stored fingerprint, so it must not change from one release to the next. */
    private static String describe(ResolvedPart resolved) {
        DocumentPart part = resolved.part();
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
