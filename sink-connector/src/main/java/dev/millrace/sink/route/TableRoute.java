package dev.millrace.sink.route;

import dev.millrace.core.Json;
import dev.millrace.core.Origin;
import dev.millrace.core.SchemaCache;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.event.ChangeEvent;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkDocument;
import dev.millrace.sink.mapping.DocumentShape;
import dev.millrace.sink.route.NameTemplate.Part;
import dev.millrace.sink.route.NameTemplate.Variable;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Turns one table's changes into writes for one target. */
public final class TableRoute {
    private final SinkTarget target;
    private final Destination destination;
    private final List<String> addressFields;
    private final String idPattern;
    private final boolean idIsPerRecord;
    private final DocumentShape untyped;
    private final @Nullable SchemaCache<DocumentShape> shapes;

    TableRoute(SinkTarget target, TemplateValues table, boolean ignoresSchemas, Set<String> toHide) {
        this.target = target;
        Origin origin = table.origin();
        destination = new Destination(
                !origin.shard().isEmpty() ? origin.toString() : origin.inDocuments(),
                IndexNames.pattern(target.index(), table),
                target.index().varies() ? target.index().text() : null,
                target.explicitId(),
                target.pipeline().isEmpty() ? null : target.pipeline(),
                target.definition().upserts());
        idPattern = String.valueOf(target.id().render(part -> part.variable().varies() ? "*" : table.apply(part)));
        addressFields = Stream.of(target.index(), target.id(), target.routing())
                .flatMap(template -> template.parts().stream())
                .filter(part -> part.variable() == Variable.ROW)
                .map(Part::text)
                .toList();
        idIsPerRecord = target.id().uses(Variable.OFFSET);
        String joinField = target.join().field();
        untyped = DocumentShape.of(null, target.definition(), joinField);
        shapes = ignoresSchemas
                ? null
                : new SchemaCache<>(row -> DocumentShape.of(row, target.definition(), joinField, toHide));
    }

    public Destination destination() {
        return destination;
    }

    public boolean keepsDeleted() {
        return target.definition().keepsDeleted();
    }

    /** The fields that rows of this schema need. Without a schema, only the overrides are known. */
    public DocumentShape shape(@Nullable Schema row) {
        return shapes == null || row == null ? untyped : shapes.get(row);
    }

    /** The fields that the settings alone ask for, before any row has shown the table's columns. */
    public DocumentShape declaredShape() {
        return DocumentShape.of(SchemaBuilder.struct().build(), target.definition(), "");
    }

    /** The id with a * for each value of a row. Tables with different patterns are taken to share no document. */
    public String idPattern() {
        return idPattern;
    }

    /** The fields that the document's address is made of, given those of the key. */
    public Set<String> addressFields(Collection<String> keyFields) {
        Set<String> fields = new HashSet<>(addressFields);
        fields.addAll(target.id().uses(Variable.KEY) ? keyFields : List.of());
        return fields;
    }

    /** Spells out the settings that decide each document's address and content. */
    public String recipe() {
        SinkTarget.Join join = target.join();
        return Json.MAPPER
                .valueToTree(List.of(
                        destination.toString(),
                        target.id().text(),
                        target.routing().text(),
                        join.field(),
                        join.name().text(),
                        join.parent().text()))
                .toString();
    }

    /** Hands over the writes for a change. {@code json} is null for a delete. */
    void write(ChangeEvent change, TemplateValues values, byte @Nullable [] json, Consumer<? super RowWrite> work) {
        Schema row = change.after() instanceof Struct struct ? struct.schema() : null;
        SinkDocument document = json == null ? null : new SinkDocument(json, shape(row), change.seq(), join(values));
        if (idIsPerRecord && document == null) {
            return; // No earlier document has its id.
        }
        if (idIsPerRecord || !dependsOnValues(values)) {
            work.accept(write(change, values, document, require(address(values)), null, null));
            return;
        }
        DocumentAddress former = change.before() == null ? null : address(values.withRow(change.before()));
        DocumentAddress address = document == null ? former : require(address(values));
        if (change.key() != null && (!change.plain() || target.id().uses(Variable.KEY))) {
            work.accept(write(
                    change, values, document, address, DocumentIds.legal(DocumentIds.ofKey(change.key())), former));
            return;
        }
        // No key names the row, so its id does, and a new id is a new row.
        if (former != null && !former.id().equals(require(address).id())) {
            work.accept(write(change, values, null, former, rowAt(former), null));
            former = null;
        }
        work.accept(write(change, values, document, address, rowAt(require(address)), former));
    }

    private RowWrite write(
            ChangeEvent change,
            TemplateValues values,
            @Nullable SinkDocument document,
            @Nullable DocumentAddress address,
            @Nullable String row,
            @Nullable DocumentAddress former) {
        boolean isTableGuessed =
                change.plain() && document == null && change.version().isNone();
        Destination to = isTableGuessed ? destination.asShared() : destination;
        return new RowWrite(values.recordRef(), to, change.version(), document, address, row, former, null);
    }

    private @Nullable String rowAt(DocumentAddress address) {
        return target.index().uses(Variable.ROW) || target.routing().uses(Variable.ROW) ? address.id() : null;
    }

    private DocumentAddress require(@Nullable DocumentAddress address) {
        if (address == null) {
            throw new DataException("A field of the id " + target.id().text() + " is null or missing.");
        }
        return address;
    }

    private boolean dependsOnValues(TemplateValues values) {
        return !addressFields.isEmpty() && !addressFields.stream().allMatch(values::keyHolds);
    }

    private @Nullable DocumentAddress address(TemplateValues values) {
        String id = target.id().render(values);
        if (id == null) {
            return null;
        }
        String index = destination.via() == null ? destination.indices() : IndexNames.name(target.index(), values);
        String routing = target.routing().isEmpty()
                ? DocumentIds.originalRouting(values.key())
                : optional(target.routing(), values);
        return new DocumentAddress(index, DocumentIds.legal(id), routing);
    }

    /** A child without a parent stays out of the relation, which would reject it. */
    private SinkDocument.@Nullable Join join(TemplateValues values) {
        SinkTarget.Join join = target.join();
        String parent = optional(join.parent(), values);
        if (join.field().isEmpty() || (parent == null && !join.parent().isEmpty())) {
            return null;
        }
        return new SinkDocument.Join(join.field(), Objects.toString(join.name().render(values)), parent);
    }

    private static @Nullable String optional(NameTemplate template, TemplateValues values) {
        String text = template.render(values);
        return text == null || text.isEmpty() ? null : DocumentIds.legal(text);
    }
}
