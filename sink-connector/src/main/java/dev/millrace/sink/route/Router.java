package dev.millrace.sink.route;

import dev.millrace.core.Form;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.Origin;
import dev.millrace.core.Row;
import dev.millrace.core.SchemaCache;
import dev.millrace.sink.flow.Purge;
import dev.millrace.sink.flow.Receipt;
import dev.millrace.sink.flow.Work;
import dev.millrace.sink.read.Change;
import dev.millrace.sink.read.Clearance;
import dev.millrace.sink.read.Event;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Turns an event into work for each of its table's destinations. For one thread. */
public final class Router {
    private static final int MAX_TABLES = 16_384;

    private final Targets targets;
    private final Map<Table, List<Route>> routes = new HashMap<>();
    private final SchemaCache<Form> forms = new SchemaCache<>(Form::of);
    private final JsonBuffer buffer = new JsonBuffer();

    private record Table(String topic, Origin origin) {}

    public Router(Targets targets) {
        this.targets = targets;
    }

    /** {@code topic} is the name that transforms left the record with. */
    public void route(Event event, String topic, Receipt receipt, Consumer<Work> work) {
        if (event instanceof Change change) {
            // Before the templates, which make a row read its values.
            byte[] json = change.after() == null ? null : json(change.after());
            Scope scope = new Scope(topic, change.origin(), receipt, change.key(), change.after());
            for (Route route : routes(scope)) {
                if (json != null || !route.keepsDeleted()) {
                    route.write(change, scope, json, work);
                }
            }
        } else if (event instanceof Clearance clearance) {
            for (Route route : routes(new Scope(topic, clearance.origin(), receipt, null, null))) {
                if (!route.keepsDeleted()) {
                    work.accept(new Purge(receipt, route.destination(), clearance.spans()));
                }
            }
        }
    }

    /** For a look at a table before any of its rows has come. */
    public List<Placement> placements(String topic, Origin origin, @Nullable Schema row) {
        Receipt none = new Receipt(new TopicPartition(topic, 0), 0);
        return routes(new Scope(topic, origin, none, null, null)).stream()
                .map(route -> route.placement(row))
                .toList();
    }

    private List<Route> routes(Scope scope) {
        if (routes.size() > MAX_TABLES) {
            routes.clear();
        }
        return routes.computeIfAbsent(
                new Table(scope.topic(), scope.origin()),
                table -> targets.of(table.origin, table.topic).stream()
                        .flatMap(target -> targets.rebuild().of(target, scope))
                        .map(target -> new Route(target, scope, targets.ignoresSchemas()))
                        .toList());
    }

    private byte[] json(Object row) {
        Form form = row instanceof Row ours
                ? ours.type()
                : row instanceof Struct struct ? forms.get(struct.schema()) : Form.of(null);
        try {
            return form.toJson(row, buffer);
        } catch (IOException e) {
            // Jackson's message would quote the value.
            throw new DataException("One of its JSON fields does not hold valid JSON, or is nested too deeply.");
        }
    }
}
