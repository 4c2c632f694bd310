package dev.millrace.sink.api;

import dev.millrace.core.Origin;
import dev.millrace.core.SeqStamp;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.sink.EventReader;
import dev.millrace.sink.SinkSettings;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.event.ChangeEvent;
import dev.millrace.sink.event.RecordValues;
import dev.millrace.sink.event.TableEvent;
import dev.millrace.sink.flow.RecordRef;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkDocument;
import dev.millrace.sink.foreign.ForeignRecordReader;
import dev.millrace.sink.route.EventRouter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Says what a sink with these settings would do with a record, and does none of it. It is not thread-safe. */
public final class SinkPreview {
    private final SinkSettings settings;
    private final EventReader reader;
    private final EventRouter router;

    public SinkPreview(Map<String, String> given) {
        settings = SinkSettings.parse(given);
        settings.problems().throwIfAny();

        reader = new EventReader(new ForeignRecordReader(settings.reading()));
        router = new EventRouter(settings.targets());
    }

    public SearchConnection connection() {
        return settings.connection().orElseThrow();
    }

    public Duration longestBackoff() {
        return Duration.ofMillis(settings.limits().maxBackoffMillis());
    }

    /** The documents that the record would write. Throws a DataException where the sink would reject the record. */
    public List<PreviewDocument> documents(SinkRecord record) {
        return documents(record, events(record));
    }

    /** The same for a record straight from our source, whose stamp need not be parsed. */
    public List<PreviewDocument> documents(SinkRecord record, SeqStamp stamp) {
        return documents(record, reader.read(record, stamp));
    }

    /** The documents that the record would delete. */
    public List<PreviewDeletion> deletions(SinkRecord record) {
        List<PreviewDeletion> deletions = new ArrayList<>();
        route(record, events(record), write -> {
            if (write.document() == null) {
                deletions.add(new PreviewDeletion(write.destination(), write.address(), write.row()));
            }
        });
        return deletions;
    }

    private List<PreviewDocument> documents(SinkRecord record, List<TableEvent> events) {
        List<PreviewDocument> documents = new ArrayList<>(1);
        route(record, events, write -> add(write, documents));
        return documents;
    }

    private void route(SinkRecord record, List<TableEvent> events, Consumer<RowWrite> writes) {
        TopicPartition partition = new TopicPartition(record.originalTopic(), record.originalKafkaPartition());
        for (TableEvent event : events) {
            if (event instanceof ChangeEvent change) {
                router.route(change, record.topic(), new RecordRef(partition, record.originalKafkaOffset()), writes);
            }
        }
    }

    private static void add(RowWrite write, List<PreviewDocument> documents) {
        SinkDocument document = write.document();
        if (document != null && write.address() != null) {
            TablePlacement placement = new TablePlacement(write.destination(), document.shape(), false);
            documents.add(new PreviewDocument(
                    placement,
                    write.address(),
                    document.content(document.shape().names())));
        }
    }

    /** The destinations of the record's table, less those that keep deleted rows. */
    public List<Destination> mirrors(SinkRecord record) {
        return events(record).stream()
                .flatMap(event -> router.sweptDestinations(record.topic(), event.origin()).stream())
                .toList();
    }

    /** Where a table's rows would go. {@code row} is their schema, if it is known. */
    public List<TablePlacement> placements(String topic, Origin origin, @Nullable Schema row) {
        return router.routes(topic, origin).stream()
                .map(route -> new TablePlacement(route.destination(), route.shape(row), route.keepsDeleted()))
                .toList();
    }

    public List<DocumentRecipe> recipes(String topic, Origin origin) {
        return router.routes(topic, origin).stream()
                .map(route -> new DocumentRecipe(
                        route.destination(),
                        route.recipe(),
                        route.declaredShape(),
                        route.idPattern(),
                        route::addressFields))
                .toList();
    }

    private List<TableEvent> events(SinkRecord record) {
        SinkRecord parsed = RecordValues.parsed(record);
        return reader.read(parsed, SeqStamp.of(parsed));
    }
}
