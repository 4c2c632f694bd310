package dev.millrace.cli.preview;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.core.MillraceConverter;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.ConverterConfig;
import org.apache.kafka.connect.storage.ConverterType;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;
import org.jspecify.annotations.Nullable;

/** The converters of one connector: its own, or else its worker's. */
public record ConnectorConverters(Converter key, Converter value, HeaderConverter header) implements AutoCloseable {
    private static final String HEADER = "header.converter";

    public static ConnectorConverters of(ConnectorSpec connector, WorkerSetup worker) {
        Map<String, String> settings = owner(connector, worker, HEADER);
        String name = settings.getOrDefault(HEADER, SimpleHeaderConverter.class.getName());
        HeaderConverter header = worker.create(name.strip(), HeaderConverter.class, namedBy(connector, HEADER));
        Map<String, String> own = Utils.entriesWithPrefix(settings, HEADER + ".");
        own.put(ConverterConfig.TYPE_CONFIG, ConverterType.HEADER.getName());
        TransformChain.inOwnLoader(header, () -> header.configure(own));
        return new ConnectorConverters(converter(connector, worker, true), converter(connector, worker, false), header);
    }

    /** Reads a message as the connector's task would get it. Throws whatever a converter does. */
    public SinkRecord read(ConsumerRecord<byte[], byte[]> message) {
        String topic = message.topic();
        SchemaAndValue readKey = key.toConnectData(topic, message.headers(), message.key());
        SchemaAndValue readValue = value.toConnectData(topic, message.headers(), message.value());
        return new SinkRecord(
                topic,
                message.partition(),
                readKey.schema(),
                readKey.value(),
                readValue.schema(),
                readValue.value(),
                message.offset(),
                null,
                TimestampType.NO_TIMESTAMP_TYPE,
                readHeaders(topic, message.headers()));
    }

    ConnectHeaders readHeaders(String topic, Headers wire) {
        ConnectHeaders headers = new ConnectHeaders();
        wire.forEach(one -> headers.add(one.key(), header.toConnectHeader(topic, one.key(), one.value())));
        return headers;
    }

    boolean areOurs() {
        return key instanceof MillraceConverter && value instanceof MillraceConverter;
    }

    @Override
    public void close() {
        Utils.closeQuietly(key, "the key converter");
        Utils.closeQuietly(value, "the value converter");
        Utils.closeQuietly(header, "the header converter");
    }

    private static Converter converter(ConnectorSpec connector, WorkerSetup worker, boolean isKey) {
        String setting = isKey ? "key.converter" : "value.converter";
        Map<String, String> settings = owner(connector, worker, setting);
        String name = settings.getOrDefault(setting, "").strip();
        if (name.isEmpty()) {
            throw new CommandException(connector + " leaves " + setting + " to its worker, and a converter can change"
                    + " documents. Give the worker's properties file with --worker-config.");
        }
        Converter converter = worker.create(name, Converter.class, namedBy(connector, setting));
        TransformChain.inOwnLoader(
                converter, () -> converter.configure(Utils.entriesWithPrefix(settings, setting + "."), isKey));
        return converter;
    }

    private static @Nullable ConnectorSpec namedBy(ConnectorSpec connector, String setting) {
        return connector.text(setting).isEmpty() ? null : connector;
    }

    private static Map<String, String> owner(ConnectorSpec connector, WorkerSetup worker, String setting) {
        return namedBy(connector, setting) == null ? worker.settings() : connector.resolved();
    }
}
