package dev.millrace.sink.route;

import dev.millrace.core.SchemaCache;
import dev.millrace.sink.flow.Address;
import dev.millrace.sink.flow.Destination;
import dev.millrace.sink.flow.Document;
import dev.millrace.sink.flow.Write;
import dev.millrace.sink.mapping.Shape;
import dev.millrace.sink.read.Change;
import dev.millrace.sink.route.Template.Part;
import dev.millrace.sink.route.Template.Variable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** One table's way through one target. */
final class Route {
    private final Target target;
    private final Destination destination;
    private final List<String> addressFields;
    private final Shape untyped;
    private final @Nullable SchemaCache<Shape> shapes;

    Route(Target target, Scope table, boolean ignoresSchemas) {
        this.target = target;
        destination = new Destination(
                Stream.of(
                                table.origin().name(),
                                table.origin().db(),
                                table.origin().table())
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining(".")),
                IndexNames.pattern(target.index(), table),
                target.index().varies() ? target.index().text() : null,
                target.explicitId(),
                target.pipeline().isEmpty() ? null : target.pipeline());
        addressFields = Stream.of(target.index(), target.id(), target.routing())
                .flatMap(template -> template.parts().stream())
                .filter(part -> part.variable() == Variable.ROW)
                .map(Part::text)
                .toList();
        String joinField = target.join().field();
        untyped = Shape.of(null, target.overrides(), joinField);
        shapes = ignoresSchemas ? null : new SchemaCache<>(row -> Shape.of(row, target.overrides(), joinField));
    }

    Destination destination() {
        return destination;
    }

    boolean keepsDeleted() {
        return target.keepsDeleted();
    }

    /** {@code json} is null for a delete. */
    Write write(Change change, Scope now, byte @Nullable [] json) {
        boolean byValues = dependsOnValues(now);
        String row = byValues && change.key() != null ? Ids.legal(Ids.ofKey(change.key())) : null;
        Address formerly = byValues && change.before() != null
                ? address(new Scope(now.topic(), now.origin(), now.receipt(), now.key(), change.before()))
                : null;
        Address address = json == null && byValues ? formerly : address(now);
        if (address == null && (json != null || row == null)) {
            throw new DataException("A field of the id " + target.id().text() + " is null or missing.");
        }
        return new Write(
                now.receipt(),
                change.originIsGuessed() ? destination.cautious() : destination,
                change.version(),
                json == null ? null : new Document(json, shape(change.after()), change.seq(), join(now)),
                address,
                row,
                formerly);
    }

    private boolean dependsOnValues(Scope scope) {
        return !addressFields.isEmpty() && !addressFields.stream().allMatch(scope::keyHolds);
    }

    private @Nullable Address address(Scope scope) {
        String id = target.id().render(scope);
        return id == null
                ? null
                : new Address(
                        destination.via() == null ? destination.indices() : IndexNames.name(target.index(), scope),
                        Ids.legal(id),
                        optional(target.routing(), scope));
    }

    private Shape shape(@Nullable Object row) {
        return shapes != null && row instanceof Struct struct ? shapes.get(struct.schema()) : untyped;
    }

    /** A child without a parent stays out of the relation, which would reject it. */
    private Document.@Nullable Join join(Scope scope) {
        Target.Join join = target.join();
        String parent = optional(join.parent(), scope);
        if (join.field().isEmpty() || (parent == null && !join.parent().isEmpty())) {
            return null;
        }
        return new Document.Join(join.field(), Objects.toString(join.name().render(scope)), parent);
    }

    private static @Nullable String optional(Template template, Scope scope) {
        String text = template.render(scope);
        return text == null || text.isEmpty() ? null : Ids.legal(text);
    }
}
