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
import org.jspecify.annotations.Nullable;

/** A definition with its tables as they are now: the shape of its documents, and the plan for reading them. */
public final class JoinedDocument implements Relation {
    final DocumentDefinition definition;
    /** The root table, with the columns that documents show. */
    final CapturedTable root;
    /** Finds which of some roots meet the root's condition; null if it has none. */
    final @Nullable JoinQuery rootFilter;

    final List<EmbeddedField> embeds;
    final List<CapturedTable> tables;
    final List<PartWatcher> watches = new ArrayList<>();
    /** All that decides the documents, but for the tables' layouts. */
    final String shape;

    private final long fingerprint;
    private final TopicSchema feed;

    JoinedDocument(DocumentDefinition definition, ResolvedPart top) {
        this.definition = definition;
        root = top.view();
        RowCondition where = top.part().where();
        CapturedTable keys = root.keyedBy(root.keyColumns());
        rootFilter = where.equals(RowCondition.ALWAYS)
                ? null
                : new JoinQuery(keys, List.of(new JoinQuery.Step(keys, where, List.of(), List.of())), 0);
        embeds = EmbeddedField.under(List.of(top));
        List<ResolvedPart> members = top.withDescendants().toList();
        tables = members.stream()
                .map(ResolvedPart::table)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        watch(List.of(top), members);
        shape = members.stream().map(JoinedDocument::describe).collect(Collectors.joining("\n"));
        fingerprint = Fingerprint.of(
                shape + tables.stream().map(CapturedTable::fingerprint).toList());
        feed = new JoinTable(root)
                .feedOf(
                        definition.name,
                        row -> EmbeddedField.addFields(
                                row, root.feed().rowType().schema().fields(), embeds));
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
    public TopicSchema feed() {
        return feed;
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

    /** Enough to address a marker, where the root table is gone. */
    static TopicSchema remainsOf(DocumentDefinition definition, CapturedTable root) {
        return new JoinTable(root).feedOf(definition.name, row -> row);
    }

    private void watch(List<ResolvedPart> path, List<ResolvedPart> members) {
        ResolvedPart member = path.get(path.size() - 1);
        if (member.table() != null) {
            watches.add(new PartWatcher(id(), members.indexOf(member), path));
            for (ResolvedPart embed : member.embeds()) {
                List<ResolvedPart> longer = new ArrayList<>(path);
                longer.add(embed);
                watch(longer, members);
            }
        }
    }

    /** It is stored as part of a hash, so it must not change from one release to the next. */
    private static String describe(ResolvedPart member) {
        DocumentPart part = member.part();
        return String.join(
                "\0",
                part.setting(),
                part.role().name(),
                member.table() == null ? "" : member.existing().id().quoted(),
                Boolean.toString(member.unique()),
                String.join(",", part.columns()),
                part.where().sql(),
                String.join(",", part.parentJoinColumns()),
                String.join(",", part.ownJoinColumns()),
                part.order().stream()
                        .map(sort -> sort.column() + ' ' + sort.descending())
                        .collect(Collectors.joining(",")));
    }
}
