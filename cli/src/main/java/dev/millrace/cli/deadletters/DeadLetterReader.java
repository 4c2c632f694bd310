package dev.millrace.cli.deadletters;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.cli.preview.ConnectorConverters;
import dev.millrace.cli.preview.OpenPipeline;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.Json;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.JsonCodec;
import dev.millrace.core.Origin;
import dev.millrace.core.SeqStamp;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Tells from a message of a dead-letter topic which row it is of, and why it is there. */
final class DeadLetterReader implements AutoCloseable {
    private static final String CONTEXT = "__connect.errors.";
    private static final String NO_REASON =
            "The reason was not kept. Set errors.deadletterqueue.context.headers.enable=true on the sink, or see its log.";

    private final OpenPipeline open;
    private final ConnectorConverters converters;
    private final Map<Origin, PipelineTable> tables = new HashMap<>();

    DeadLetterReader(OpenPipeline open, List<PipelineTable> wanted) {
        this.open = open;
        converters = ConnectorConverters.of(open.pipeline().sink(), open.worker());
        wanted.forEach(table -> tables.put(table.rows().origin(), table));
    }

    /** Returns nothing for another sink's letter, for one without a row, and for one of our sources' other tables. */
    Optional<DeadLetter> read(ConsumerRecord<byte[], byte[]> message) {
        String sink = open.pipeline().sink().name();
        if (!context(message, "connector.name").orElse(sink).equals(sink)) {
            return Optional.empty();
        }
        String topic = context(message, "topic").orElse("?");
        SinkRecord record;
        SeqStamp stamp;
        try {
            record = converters.read(message);
            stamp = SeqStamp.of(record);
        } catch (RuntimeException unreadable) {
            return Optional.of(letter(message, topic, null, 0, null)); // That may be the very reason for the letter.
        }
        PipelineTable table = stamp == null ? null : tables.get(stamp.origin());
        String key = json(record);
        if (HeaderNames.isSignal(record) || (table == null && stamp != null && isOfOurSource(stamp.origin()))) {
            return Optional.empty();
        } else if (table == null || stamp == null) {
            return Optional.of(letter(message, topic, key, 0, null));
        }
        Optional<String> fitting = fit(table, key);
        return Optional.of(
                letter(message, table.title(), fitting.orElse(key), stamp.seq(), fitting.isPresent() ? table : null));
    }

    @Override
    public void close() {
        converters.close();
    }

    private boolean isOfOurSource(Origin origin) {
        return open.sources().stream()
                .anyMatch(source -> source.spec().text("topic.prefix").equals(origin.name()));
    }

    /** A transform or an ALTER TABLE may have changed the key. */
    private static Optional<String> fit(PipelineTable table, @Nullable String key) {
        try {
            return key == null || table.rows().problem() != null
                    ? Optional.empty()
                    : table.rows().parseKey(Json.MAPPER.readTree(key));
        } catch (IOException | DataException e) {
            return Optional.empty();
        }
    }

    private static @Nullable String json(SinkRecord record) {
        try {
            return record.key() == null
                    ? null
                    : new String(JsonCodec.of(record.keySchema()).toJson(record.key(), new JsonBuffer()), UTF_8);
        } catch (IOException | DataException e) {
            return null;
        }
    }

    private static DeadLetter letter(
            ConsumerRecord<byte[], byte[]> message,
            String name,
            @Nullable String key,
            long seq,
            @Nullable PipelineTable table) {
        String reason = context(message, "exception.message")
                .map(text -> text.replaceFirst("^The record at .*? cannot be written\\. ", ""))
                .orElse(NO_REASON);
        String place = message.topic() + "/" + message.partition() + "/" + message.offset();
        return new DeadLetter(name, key, reason, message.timestamp(), place, seq, table, null);
    }

    private static Optional<String> context(ConsumerRecord<byte[], byte[]> message, String name) {
        return Optional.ofNullable(message.headers().lastHeader(CONTEXT + name))
                .map(header -> header.value())
                .map(bytes -> new String(bytes, UTF_8));
    }
}
