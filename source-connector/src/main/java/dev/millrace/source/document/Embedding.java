package dev.millrace.source.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.SerializedString;
import dev.millrace.source.document.Part.Role;
import dev.millrace.source.mysql.table.Chain;
import dev.millrace.source.mysql.table.Chain.Sort;
import dev.millrace.source.mysql.table.Chain.Step;
import dev.millrace.source.mysql.table.Projection;
import dev.millrace.source.mysql.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/** One embedded field of a document: its schema, the queries for its rows, and how those are written. */
final class Embedding {
    final boolean isArray;
    /** {@code "field":} */
    final byte[] label;
    /** Where a row's JSON has the value that stands for it, or 0 if the whole object does. */
    final int valueAt;
    /** From root keys to its rows, each with the key of the row above. The first gives their order, the last their JSON. */
    final List<Chain> queries = new ArrayList<>();

    final List<Embedding> embeds;
    private final Member shown;
    private final String field;

    /** {@code above} leads from the root to the member that holds this field. */
    private Embedding(List<Member> above, Member member, String field) {
        this.field = field;
        shown = member.shown();
        isArray = member.isArray();
        label = label(field);
        List<Member> path = new ArrayList<>(above);
        path.addAll(member.part().role() == Role.LINK ? List.of(member, shown) : List.of(member));
        embeds = under(path);
        boolean allExist = path.stream().allMatch(step -> step.table() != null);
        valueAt = allExist && shown.part().role() == Role.VALUES
                ? 1 + label(fields().get(0).name()).length
                : 0;
        if (allExist) {
            boolean sortsApart = isArray && new Projection(shown.existing()).isTooLongToSort(shown.shownColumns());
            if (sortsApart) {
                queries.add(query(
                        path,
                        above.size() - 1,
                        shown.existing().keyedBy(shown.existing().keyColumns()),
                        true));
            }
            queries.add(query(path, above.size() - 1, shown.view(), isArray && !sortsApart));
        }
    }

    /** The fields of the path's last member. */
    static List<Embedding> under(List<Member> path) {
        Table root = path.get(0).existing();
        return path.get(path.size() - 1).embeds().stream()
                .map(member -> new Embedding(
                        path,
                        member,
                        new Projection(root).fieldName(member.part().field())))
                .toList();
    }

    static SchemaBuilder addFields(SchemaBuilder struct, List<Field> columns, List<Embedding> embeds) {
        columns.forEach(column -> struct.field(column.name(), column.schema()));
        for (int i = 0; i < embeds.size(); i++) {
            // Avro wants a name of its own for each kind of object.
            struct.field(embeds.get(i).field, embeds.get(i).schema(struct.name() + '_' + i));
        }
        return struct;
    }

    Stream<Embedding> withDescendants() {
        return Stream.concat(Stream.of(this), embeds.stream().flatMap(Embedding::withDescendants));
    }

    private Schema schema(String name) {
        SchemaBuilder item;
        if (shown.part().role() == Role.ROWS) {
            item = addFields(SchemaBuilder.struct().name(name), fields(), embeds);
        } else if (shown.table() == null) {
            item = SchemaBuilder.string();
        } else {
            item = new Projection(shown.existing())
                    .schemaOf(shown.shownColumns().get(0));
        }
        Schema optional = item.optional().build();
        return isArray ? SchemaBuilder.array(optional).build() : optional;
    }

    private List<Field> fields() {
        return shown.table() == null
                ? List.of()
                : shown.view().feed().rowType().schema().fields();
    }

    private static Chain query(List<Member> path, int owner, Table last, boolean sorted) {
        List<Step> steps = new ArrayList<>();
        for (Member member : path) {
            boolean isLast = steps.size() == path.size() - 1;
            List<Sort> order = new ArrayList<>(
                    sorted && steps.size() > owner ? member.part().order() : List.of());
            if (sorted && isLast) {
                last.keyColumns().forEach(column -> order.add(new Sort(column, false)));
            }
            steps.add(new Step(
                    isLast ? last : member.existing(),
                    member.part().where(),
                    member.part().on(),
                    order));
        }
        return new Chain(path.get(0).existing(), steps, owner);
    }

    private static byte[] label(String field) {
        return ('"' + new String(new SerializedString(field).asQuotedChars()) + "\":").getBytes(UTF_8);
    }
}
