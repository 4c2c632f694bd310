package dev.millrace.source.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.SerializedString;
import dev.millrace.source.document.DeclaredPart.Role;
import dev.millrace.source.mysql.sql.RowCondition;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.JoinQuery;
import dev.millrace.source.mysql.table.JoinQuery.Sort;
import dev.millrace.source.mysql.table.JoinQuery.Step;
import dev.millrace.source.mysql.table.JoinTable;
import dev.millrace.source.mysql.table.KeyedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** One embedded field of a document: its schema, the queries for its rows, and how those are written. */
final class EmbeddedField {
    final boolean isArray;
    /** The field's name as JSON, with its colon. */
    final byte[] label;
    /** The offset of the value in a row's JSON if only that value is embedded, or 0 if the whole object is. */
    final int valueAt;
    /** These queries find the rows for some root keys. The first gives their order, and the last their JSON. */
    final List<JoinQuery> queries = new ArrayList<>();

    final List<EmbeddedField> embeds;
    private final ResolvedPart shown;
    private final String field;

    /** {@code above} is the path from the root to the part that holds this field. */
    private EmbeddedField(
            List<ResolvedPart> above, @Nullable KeyedStatement statement, ResolvedPart resolved, String field) {
        this.field = field;
        shown = resolved.shown();
        isArray = resolved.isArray();
        label = label(field);
        List<ResolvedPart> path = new ArrayList<>(above);
        path.addAll(resolved.part().role() == Role.LINK ? List.of(resolved, shown) : List.of(resolved));
        embeds = under(path, statement);
        boolean allExist = path.stream().allMatch(step -> step.table() != null);
        valueAt = allExist && shown.part().role() == Role.VALUES
                ? 1 + label(fields().get(0).name()).length
                : 0;
        if (allExist) {
            CapturedTable table = shown.existing();
            boolean sortsApart = isArray && new JoinTable(table).isTooLongToSort(shown.shownColumns());
            if (sortsApart) {
                queries.add(query(path, statement, above.size() - 1, table.keyedBy(table.keyColumns()), true));
            }
            queries.add(query(path, statement, above.size() - 1, shown.view(), isArray && !sortsApart));
        }
    }

    /** Returns the embedded fields of the path's last part. {@code statement} gives the root rows, unless it is null. */
    static List<EmbeddedField> under(List<ResolvedPart> path, @Nullable KeyedStatement statement) {
        JoinTable root = new JoinTable(path.get(0).existing());
        return path.get(path.size() - 1).embeds().stream()
                .map(resolved -> new EmbeddedField(
                        path,
                        statement,
                        resolved,
                        root.fieldName(resolved.part().field())))
                .toList();
    }

    static SchemaBuilder addFields(SchemaBuilder struct, List<Field> columns, List<EmbeddedField> embeds) {
        columns.forEach(column -> struct.field(column.name(), column.schema()));
        for (int i = 0; i < embeds.size(); i++) {
            // Avro wants a name of its own for each kind of object.
            struct.field(embeds.get(i).field, embeds.get(i).schema(struct.name() + '_' + i));
        }
        return struct;
    }

    Stream<EmbeddedField> withDescendants() {
        return Stream.concat(Stream.of(this), embeds.stream().flatMap(EmbeddedField::withDescendants));
    }

    private Schema schema(String name) {
        SchemaBuilder item;
        if (shown.part().role() == Role.ROWS) {
            item = addFields(SchemaBuilder.struct().name(name), fields(), embeds);
        } else if (shown.table() == null) {
            item = SchemaBuilder.string();
        } else {
            item = new JoinTable(shown.existing()).schemaOf(shown.shownColumns().get(0));
        }
        Schema optional = item.optional().build();
        return isArray ? SchemaBuilder.array(optional).build() : optional;
    }

    private List<Field> fields() {
        return shown.table() == null
                ? List.of()
                : shown.view().topicSchema().rowType().schema().fields();
    }

    private static JoinQuery query(
            List<ResolvedPart> path,
            @Nullable KeyedStatement statement,
            int owner,
            CapturedTable last,
            boolean sorted) {
        List<Step> steps = new ArrayList<>();
        for (ResolvedPart resolved : path) {
            DeclaredPart part = resolved.part();
            boolean isLast = steps.size() == path.size() - 1;
            List<Sort> order = new ArrayList<>(sorted && steps.size() > owner ? part.order() : List.of());
            if (sorted && isLast) {
                last.keyColumns().forEach(column -> order.add(new Sort(column, false)));
            }
            // A statement has tested its own condition.
            RowCondition where = statement != null && steps.isEmpty() ? RowCondition.ALWAYS : part.where();
            steps.add(new Step(isLast ? last : resolved.existing(), where, part.on(), order));
        }
        CapturedTable root = path.get(0).existing();
        return new JoinQuery(root, root.keyColumns(), statement, steps, owner);
    }

    private static byte[] label(String field) {
        return ('"' + new String(new SerializedString(field).asQuotedChars()) + "\":").getBytes(UTF_8);
    }
}
