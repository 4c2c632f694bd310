package dev.millrace.sink;

import dev.millrace.core.SeqStamp;
import dev.millrace.core.Sweep;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.sink.flow.Destination;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.RecordRef;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.read.EventReader;
import dev.millrace.sink.read.RecordValues;
import dev.millrace.sink.read.SweepEvent;
import dev.millrace.sink.read.TableEvent;
import dev.millrace.sink.route.EventRouter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** Says what a sink would do with a record, and does none of it. For one thread. */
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

    /** The writes that leave a document. It throws a DataException where the sink would reject the record. */
    public List<RowWrite> documents(SinkRecord record) {
        return documents(record, events(record));
    }

    /** The same for a record as our source made it, whose stamp then need not be parsed. */
    public List<RowWrite> documents(SinkRecord record, SeqStamp stamp) {
        return documents(record, reader.read(record, stamp));
    }

    private List<RowWrite> documents(SinkRecord record, List<TableEvent> events) {
        List<RowWrite> writes = new ArrayList<>(1);
        for (TableEvent event : events) {
            router.route(event, record.topic(), receipt(record), work -> {
                if (work instanceof RowWrite write && write.document() != null) {
                    writes.add(write);
                }
            });
        }
        return writes;
    }

    /** The destinations of the record's table, less those that keep deleted rows. */
    public List<Destination> mirrors(SinkRecord record) {
        List<Destination> destinations = new ArrayList<>();
        for (TableEvent event : events(record)) {
            SweepEvent sweep = SweepEvent.ofMarker(event.origin(), new Sweep(1, 1), 0);
            router.route(
                    sweep,
                    record.topic(),
                    receipt(record),
                    work -> destinations.add(((IndexSweep) work).destination()));
        }
        return destinations;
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
