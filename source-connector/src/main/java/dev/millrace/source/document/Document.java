package dev.millrace.source.document;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.emit.Feed;
import dev.millrace.source.emit.Key;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.Condition;
import dev.millrace.source.mysql.table.Chain;
import dev.millrace.source.mysql.table.Fingerprint;
import dev.millrace.source.mysql.table.Projection;
import dev.millrace.source.mysql.table.Relation;
import dev.millrace.source.mysql.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A definition with its tables as they are now: the shape of its documents, and the plan for reading them. */
public final class Document implements Relation {
    final Definition definition;
    /** The root table, with the columns that documents show. */
    final Table root;
    /** Finds which of some roots meet the root's condition; null if it has none. */
    final @Nullable Chain rootFilter;

    final List<Embedding> embeds;
    final List<Table> tables;
    final List<Watch> watches = new ArrayList<>();
    /** All that decides the documents, but for the tables' layouts. */
    final String shape;

    private final long fingerprint;
    private final Feed feed;

    Document(Definition definition, Member top) {
        this.definition = definition;
        root = top.view();
        Condition where = top.part().where();
        Table keys = root.keyedBy(root.keyColumns());
        rootFilter = where.equals(Condition.ALWAYS)
                ? null
                : new Chain(keys, List.of(new Chain.Step(keys, where, List.of(), List.of())), 0);
        embeds = Embedding.under(List.of(top));
        List<Member> members = top.withDescendants().toList();
        tables = members.stream()
                .map(Member::table)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        watch(List.of(top), members);
        shape = members.stream().map(Document::describe).collect(Collectors.joining("\n"));
        fingerprint =
                Fingerprint.of(shape + tables.stream().map(Table::fingerprint).toList());
        feed = new Projection(root)
                .feedOf(
                        definition.name,
                        row -> Embedding.addFields(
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
    public Feed feed() {
        return feed;
    }

    @Override
    public Key parseKey(JsonNode given) {
        return root.parseKey(given);
    }

    public List<TableId> tableIds() {
        return tables.stream().map(Table::id).toList();
    }

    public TableId rootId() {
        return root.id();
    }

    /** Enough to address a marker, where the root table is gone. */
    static Feed remainsOf(Definition definition, Table root) {
        return new Projection(root).feedOf(definition.name, row -> row);
    }

    private void watch(List<Member> path, List<Member> members) {
        Member member = path.get(path.size() - 1);
        if (member.table() != null) {
            watches.add(new Watch(id(), members.indexOf(member), path));
            for (Member embed : member.embeds()) {
                List<Member> longer = new ArrayList<>(path);
                longer.add(embed);
                watch(longer, members);
            }
        }
    }

    /** It is stored as part of a hash, so it must not change from one release to the next. */
    private static String describe(Member member) {
        Part part = member.part();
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
