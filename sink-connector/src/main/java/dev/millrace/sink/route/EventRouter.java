package dev.millrace.sink.route;

import dev.millrace.core.BoundedCache;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.JsonCodec;
import dev.millrace.core.Origin;
import dev.millrace.core.Row;
import dev.millrace.core.SchemaCache;
import dev.millrace.core.TopicNaming;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.event.ChangeEvent;
import dev.millrace.sink.event.SweepEvent;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.RecordRef;
import dev.millrace.sink.flow.RowWrite;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;

/** Turns an event into work for each of its table's destinations. It is not thread-safe. */
public final class EventRouter {
    private static final int MAX_TABLES = 65_536;

    private final TargetSettings targets;
    private final BoundedCache<Table, Routes> routes = new BoundedCache<>(MAX_TABLES);
    private final SchemaCache<JsonCodec> forms = new SchemaCache<>(JsonCodec::of);
    private final JsonBuffer buffer = new JsonBuffer();

    private record Table(String topic, Origin origin) {}

    /** {@code topic} is what {@code ${topic}} stands for. */
    private record Routes(String topic, List<TableRoute> each) {}

    public EventRouter(TargetSettings targets) {
        this.targets = targets;
    }

    /** {@code topic} is the record's topic after the transforms. */
    public void route(ChangeEvent change, String topic, RecordRef record, Consumer<? super RowWrite> writes) {
        // The JSON is taken first, since a template makes the row parse its values, and copying it is then slower.
        byte[] json = change.after() == null ? null : json(change.after());
        Routes table = find(topic, change.origin());
        TemplateValues values = new TemplateValues(table.topic, change.origin(), record, change.key(), change.after());
        for (TableRoute route : table.each) {
            if (json != null || !route.keepsDeleted()) {
                route.write(change, values, json, writes);
            }
        }
    }

    public List<IndexSweep> route(SweepEvent sweep, String topic, RecordRef record) {
        return sweptDestinations(topic, sweep.origin()).stream()
                .map(destination -> new IndexSweep(record, destination, sweep.spans()))
                .toList();
    }

    /** The table's destinations, less those that keep deleted rows. */
    public List<Destination> sweptDestinations(String topic, Origin origin) {
        return routes(topic, origin).stream()
                .filter(route -> !route.keepsDeleted())
                .map(TableRoute::destination)
                .toList();
    }

    public List<TableRoute> routes(String topic, Origin origin) {
        return find(topic, origin).each;
    }

    private Routes find(String topic, Origin origin) {
        return routes.get(new Table(topic, origin), unused -> {
            String own = TopicNaming.unshared(topic, origin);
            var table = new TemplateValues(own, origin, new RecordRef(new TopicPartition(topic, 0), 0), null, null);
            List<TableRoute> each = targets.of(table).stream()
                    .map(target ->
                            new TableRoute(target, table, targets.ignoresSchemas(), targets.fieldsToHide(origin)))
                    .toList();
            return new Routes(own, each);
        });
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
