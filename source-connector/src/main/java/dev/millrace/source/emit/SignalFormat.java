package dev.millrace.source.emit;

import dev.millrace.core.HeaderNames;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Chooses the markers and probes that our converter writes as tombstones, which all consumers of change records pass over.
 * On a compacted topic a marker must stay for as long as the rows that it removes, so there it is an empty message.
 */
final class SignalFormat {
    private final Function<Set<String>, Set<String>> uncompactedAmong;
    /** A transform may send a table's records to another topic, which its probes' acknowledgements name. */
    private final Map<String, String> routedTopics = new ConcurrentHashMap<>();

    /** {@code uncompactedAmong} returns those topics that are known not to be compacted. */
    SignalFormat(Function<Set<String>, Set<String>> uncompactedAmong) {
        this.uncompactedAmong = uncompactedAmong;
    }

    /** Any thread may call this. */
    void noteWritten(SourceRecord record, String topic) {
        if (HeaderNames.isSignal(record)) {
            routedTopics.put(record.topic(), topic);
        }
    }

    void askForTombstones(List<SourceRecord> records) {
        List<SourceRecord> signals = records.stream()
                .filter(record -> HeaderNames.isSignal(record) && record.value() != null)
                .toList();
        Set<String> marked = signals.stream()
                .filter(SignalFormat::isMarker)
                .map(this::topicOf)
                .collect(Collectors.toSet());
        Set<String> uncompacted = marked.isEmpty() ? marked : uncompactedAmong.apply(marked);
        signals.stream()
                .filter(signal -> !isMarker(signal) || uncompacted.contains(topicOf(signal)))
                .forEach(signal -> signal.headers().addString(HeaderNames.TOMBSTONE, "1"));
    }

    private String topicOf(SourceRecord record) {
        return routedTopics.getOrDefault(record.topic(), record.topic());
    }

    private static boolean isMarker(SourceRecord record) {
        return record.headers().lastWithName(HeaderNames.SWEEP) != null;
    }
}
