package dev.millrace.sink.api;

import dev.millrace.core.Origin;
import dev.millrace.core.SeqStamp;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.sink.SinkSettings;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.flow.RecordRef;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.read.EventReader;
import dev.millrace.sink.read.RecordValues;
import dev.millrace.sink.read.TableEvent;
import dev.millrace.sink.route.EventRouter;
import dev.millrace.sink.route.TableRoute;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Says what a sink with these settings would do with a record, and does none of it. It is not thread-safe. */
public final class SinkPreview {
    private final SearchConnection connection;
    private final Duration longestBackoff;
    private final EventReader reader;
    private final EventRouter router;

    public SinkPreview(Map<String, String> given) {
        SinkSettings settings = SinkSettings.parse(given);
        settings.problems().throwIfAny();
        connection = settings.connection().orElseThrow();
        longestBackoff = Duration.ofMillis(settings.limits().maxBackoffMillis());
        reader = new EventReader(settings.reading());
        router = new EventRouter(settings.targets());
    }

    public SearchConnection connection() {
        return connection;
    }

    public Duration longestBackoff() {
        return longestBackoff;
    }

    /** The documents that the record would write. Throws a DataException where the sink would reject the record. */
    public List<PreviewDocument> documents(SinkRecord record) {
        return documents(record, events(record));
    }

    /** The same for a record straight from our source, whose stamp need not be parsed. */
    public List<PreviewDocument> documents(SinkRecord record, SeqStamp stamp) {
        return documents(record, reader.read(record, stamp));
    }

    private List<PreviewDocument> documents(SinkRecord record, List<TableEvent> events) {
        List<PreviewDocument> documents = new ArrayList<>(1);
        for (TableEvent event : events) {
            router.route(event, record.topic(), receipt(record), work -> {
                if (work instanceof RowWrite write && write.document() != null) {
                    documents.add(new PreviewDocument(write, write.document()));
                }
            });
        }
        return documents;
    }

    /** The destinations of the record's table, less those that keep deleted rows. */
    public List<Destination> mirrors(SinkRecord record) {
        return events(record).stream()
                .flatMap(event -> router.routes(record.topic(), event.origin()).stream())
                .filter(route -> !route.keepsDeleted())
                .map(TableRoute::destination)
                .toList();
    }

    /** Where a table's rows would go. {@code row} is their schema, if it is known. */
    public List<TablePlacement> placements(String topic, Origin origin, @Nullable Schema row) {
        return router.routes(topic, origin).stream()
                .map(route -> new TablePlacement(route.destination(), route.shape(row), route.keepsDeleted()))
                .toList();
    }

    private List<TableEvent> events(SinkRecord record) {
        SinkRecord parsed = RecordValues.parsed(record);
        return reader.read(parsed, SeqStamp.of(parsed));
    }

    private static RecordRef receipt(SinkRecord record) {
        TopicPartition partition = new TopicPartition(record.originalTopic(), record.originalKafkaPartition());
        return new RecordRef(partition, record.originalKafkaOffset());
    }
}
