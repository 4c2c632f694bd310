package dev.millrace.cli.topics;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.core.Envelope;
import dev.millrace.core.Json;
import dev.millrace.core.Op;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The records that wait for a sink. */
public final class SinkBacklog {
    private final long nowMillis = System.currentTimeMillis();
    private final List<String> problems;
    private final Map<String, Long> records = new HashMap<>();
    private final Set<String> passTopics = new HashSet<>();
    private long oldestMillis = nowMillis;

    SinkBacklog(List<String> problems) {
        this.problems = problems;
    }

    /** Takes a partition's first waiting record. A change in JSON tells when it was committed, and any record when it was sent. */
    void add(ConsumerRecord<byte[], byte[]> first, long end) {
        JsonNode message = first.value() == null
                ? MissingNode.getInstance()
                : Json.treeOrMissing(first.value(), first.value().length);
        JsonNode change = message.has("schema") ? message.path("payload") : message;
        long committed = change.path(Envelope.SOURCE).path(Envelope.TS_MS).asLong();
        long millis = committed > 0 ? committed : first.timestamp();
        oldestMillis = millis > 0 ? Math.min(oldestMillis, millis) : oldestMillis;
        records.merge(first.topic(), end - first.offset(), Long::sum);
        if (change.path(Envelope.OP).asText().equals(Op.READ.code()) || first.offset() == 0) {
            passTopics.add(first.topic());
        }
    }

    /** What the sink says keeps its indices from being right. */
    public List<String> problems() {
        return problems;
    }

    public long records() {
        return records.values().stream().mapToLong(Long::longValue).sum();
    }

    public long records(String topic) {
        return records.getOrDefault(topic, 0L);
    }

    /** The age of the oldest change among them. */
    public long seconds() {
        return (nowMillis - oldestMillis) / 1000;
    }

    /** Whether the sink is at the topic's beginning, or among the rows of a pass. */
    public boolean isInPass(String topic) {
        return passTopics.contains(topic);
    }
}
