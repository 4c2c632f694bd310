package dev.millrace.sink;

import dev.millrace.core.Stamp;
import dev.millrace.core.Sweep;
import dev.millrace.elasticsearch.Connection;
import dev.millrace.sink.flow.Destination;
import dev.millrace.sink.flow.Purge;
import dev.millrace.sink.flow.Receipt;
import dev.millrace.sink.flow.Write;
import dev.millrace.sink.read.Clearance;
import dev.millrace.sink.read.Event;
import dev.millrace.sink.read.Reader;
import dev.millrace.sink.read.Records;
import dev.millrace.sink.route.Router;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** Says what a sink would do with a record, and does none of it. For one thread. */
public final class SinkPreview {
    private final Connection connection;
    private final Duration longestBackoff;
    private final Reader reader;
    private final Router router;

    public SinkPreview(Map<String, String> given) {
        SinkSettings settings = SinkSettings.parse(given);
        settings.problems().throwIfAny();
        connection = settings.connection().orElseThrow();
        longestBackoff = Duration.ofMillis(settings.limits().maxBackoffMillis());
        reader = new Reader(settings.reading());
        router = new Router(settings.targets());
    }

    public Connection connection() {
        return connection;
    }

    public Duration longestBackoff() {
        return longestBackoff;
    }

    /** The writes that leave a document. It throws a DataException where the sink would reject the record. */
    public List<Write> documents(SinkRecord record) {
        return documents(record, events(record));
    }

    /** The same for a record as our source made it, whose stamp then need not be parsed. */
    public List<Write> documents(SinkRecord record, Stamp stamp) {
        return documents(record, reader.read(record, stamp));
    }

    private List<Write> documents(SinkRecord record, List<Event> events) {
        List<Write> writes = new ArrayList<>(1);
        for (Event event : events) {
            router.route(event, record.topic(), receipt(record), work -> {
                if (work instanceof Write write && write.document() != null) {
                    writes.add(write);
                }
            });
        }
        return writes;
    }

    /** The destinations of the record's table, less those that keep deleted rows. */
    public List<Destination> mirrors(SinkRecord record) {
        List<Destination> destinations = new ArrayList<>();
        for (Event event : events(record)) {
            Clearance sweep = Clearance.ofMarker(event.origin(), new Sweep(1, 1), 0);
            router.route(
                    sweep, record.topic(), receipt(record), work -> destinations.add(((Purge) work).destination()));
        }
        return destinations;
    }

    private List<Event> events(SinkRecord record) {
        SinkRecord parsed = Records.parsed(record);
        return reader.read(parsed, Stamp.of(parsed));
    }

    private static Receipt receipt(SinkRecord record) {
        TopicPartition partition = new TopicPartition(record.originalTopic(), record.originalKafkaPartition());
        return new Receipt(partition, record.originalKafkaOffset());
    }
}
