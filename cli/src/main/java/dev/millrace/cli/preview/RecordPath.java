package dev.millrace.cli.preview;

import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.TopicSubscription;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Does to a record what Connect does between a source's task and a sink's. It is not thread-safe. */
public final class RecordPath implements AutoCloseable {
    private final TransformChain<SourceRecord> leaving;
    private final TransformChain<SinkRecord> arriving;
    private final ConnectorConverters writers;
    private final ConnectorConverters readers;
    private final TopicSubscription subscription;
    private final Map<String, Boolean> subscribed = new HashMap<>();

    /** Where and when Kafka is taken to have stored a record. */
    record Place(int partition, long offset, long millis) {}

    RecordPath(ConnectorSpec source, ConnectorSpec sink, WorkerSetup worker) {
        leaving = new TransformChain<>(source, worker);
        arriving = new TransformChain<>(sink, worker);
        writers = ConnectorConverters.of(source, worker);
        readers = ConnectorConverters.of(sink, worker);
        subscription = TopicSubscription.of(sink);
    }

    /** Whether the sink gets each record just as the source made it. */
    public boolean isPlain() {
        return leaving.isEmpty() && arriving.isEmpty() && writers.areOurs() && readers.areOurs();
    }

    /** Returns false if no record that the source makes for this topic can reach the sink. */
    boolean mayCarry(String topic) {
        return !leaving.isEmpty() || subscription.includes(topic);
    }

    /** The topics that records have gone to so far. */
    public Set<String> topics() {
        return subscribed.keySet();
    }

    @Nullable
    public SinkRecord carry(SourceRecord record) {
        return carry(record, new Place(0, 0, System.currentTimeMillis()));
    }

    /**
     * Returns null if the record would not reach the sink, and throws {@link PipelineStepException} if a step fails.
     */
    @Nullable
    SinkRecord carry(SourceRecord record, Place place) {
        SourceRecord sent = leaving.apply(record);
        if (sent == null || !subscribed.computeIfAbsent(sent.topic(), subscription::includes)) {
            return null;
        }
        if (isPlain()) {
            SchemaAndValue key = new SchemaAndValue(sent.keySchema(), sent.key());
            return received(sent, key, new SchemaAndValue(sent.valueSchema(), sent.value()), sent.headers(), place);
        }
        return arriving.apply(converted(sent, place));
    }

    /** Names the step at which a record loses its row on the way to the sink's task, if there is one. */
    Optional<String> whyKeptOut(SourceRecord record) {
        SourceRecord sent = leaving.apply(record);
        Optional<String> atSource = leaving.whoDropsRow(record).map(step -> "The source's " + step);
        if (sent == null || atSource.isPresent()) {
            return atSource;
        } else if (!subscription.includes(sent.topic())) {
            return Optional.of("It goes to the topic " + sent.topic() + ", which the sink does not read.");
        }
        return arriving.whoDropsRow(converted(sent, new Place(0, 0, System.currentTimeMillis())))
                .map(step -> "The sink's " + step);
    }

    @Override
    public void close() {
        leaving.close();
        arriving.close();
        writers.close();
        readers.close();
    }

    private SinkRecord converted(SourceRecord sent, Place place) {
        String topic = sent.topic();
        try {
            RecordHeaders wire = new RecordHeaders();
            for (Header header : sent.headers()) {
                wire.add(
                        header.key(),
                        writers.header().fromConnectHeader(topic, header.key(), header.schema(), header.value()));
            }
            byte[] key = writers.key().fromConnectData(topic, wire, sent.keySchema(), sent.key());
            byte[] value = writers.value().fromConnectData(topic, wire, sent.valueSchema(), sent.value());
            Headers headers = readers.readHeaders(topic, wire);
            SchemaAndValue readKey = readers.key().toConnectData(topic, wire, key);
            return received(sent, readKey, readers.value().toConnectData(topic, wire, value), headers, place);
        } catch (RuntimeException e) {
            throw new PipelineStepException("a converter", false, e);
        }
    }

    private static SinkRecord received(
            SourceRecord sent, SchemaAndValue key, SchemaAndValue value, Headers headers, Place place) {
        return new SinkRecord(
                sent.topic(),
                place.partition(),
                key.schema(),
                key.value(),
                value.schema(),
                value.value(),
                place.offset(),
                sent.timestamp() == null ? Long.valueOf(place.millis()) : sent.timestamp(),
                TimestampType.CREATE_TIME,
                headers);
    }
}
