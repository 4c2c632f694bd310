package dev.millrace.sink.route;

import dev.millrace.core.BoundedCache;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.JsonCodec;
import dev.millrace.core.Origin;
import dev.millrace.core.Row;
import dev.millrace.core.SchemaCache;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.IndexWork;
import dev.millrace.sink.flow.RecordRef;
import dev.millrace.sink.read.ChangeEvent;
import dev.millrace.sink.read.SweepEvent;
import dev.millrace.sink.read.TableEvent;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;

/** Turns an event into work for each of its table's destinations. For one thread. */
public final class EventRouter {
    private static final int MAX_TABLES = 16_384;

    private final TargetSettings targets;
    private final BoundedCache<Table, List<TableRoute>> routes = new BoundedCache<>(MAX_TABLES);
    private final SchemaCache<JsonCodec> forms = new SchemaCache<>(JsonCodec::of);
    private final JsonBuffer buffer = new JsonBuffer();

    private record Table(String topic, Origin origin) {}

    public EventRouter(TargetSettings targets) {
        this.targets = targets;
    }

    /** {@code topic} is the name that transforms left the record with. */
    public void route(TableEvent event, String topic, RecordRef receipt, Consumer<IndexWork> work) {
        if (event instanceof ChangeEvent change) {
            // Before the templates, which make a row read its values.
            byte[] json = change.after() == null ? null : json(change.after());
            TemplateValues scope = new TemplateValues(topic, change.origin(), receipt, change.key(), change.after());
            for (TableRoute route : routes(scope)) {
                if (json != null || !route.keepsDeleted()) {
                    route.write(change, scope, json, work);
                }
            }
        } else if (event instanceof SweepEvent clearance) {
            for (TableRoute route : routes(new TemplateValues(topic, clearance.origin(), receipt, null, null))) {
                if (!route.keepsDeleted()) {
                    work.accept(new IndexSweep(receipt, route.destination(), clearance.spans()));
                }
            }
        }
    }

    /** The routes of a table, for a caller that has none of its records. */
    public List<TableRoute> routes(String topic, Origin origin) {
        return routes(new TemplateValues(topic, origin, new RecordRef(new TopicPartition(topic, 0), 0), null, null));
    }

    private List<TableRoute> routes(TemplateValues scope) {
        return routes.get(
                new Table(scope.topic(), scope.origin()),
                table -> targets.of(table.origin, table.topic).stream()
                        .flatMap(target -> targets.rebuild().of(target, scope))
                        .map(target -> new TableRoute(target, scope, targets.ignoresSchemas()))
                        .toList());
    }

    private byte[] json(Object row) {
        JsonCodec form = row instanceof Row ours
                ? ours.type()
                : row instanceof Struct struct ? forms.get(struct.schema()) : JsonCodec.of(null);
        try {
            return form.toJson(row, buffer);
        } catch (IOException e) {
            // Jackson's message would quote the value.
            throw new DataException("One of its JSON fields does not hold valid JSON, or is nested too deeply.");
        }
    }
}
