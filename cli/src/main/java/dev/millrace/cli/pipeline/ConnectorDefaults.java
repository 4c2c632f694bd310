package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import dev.millrace.core.MillraceConverter;
import dev.millrace.sink.api.SinkContract;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.storage.StringConverter;

/** Fills in the converter and client settings that the examples spell out, so that a file need not. */
public final class ConnectorDefaults {
    public static final String DEAD_LETTER_REPLICAS = "errors.deadletterqueue.topic.replication.factor";
    /** A repair notes in this setting of the sink up to where the dead letters need not be read any more. */
    public static final String SETTLED_LETTERS = "millrace.dead.letters.settled";

    private static final String MESSAGE_BYTES = "25165824";
    /** The most that MSK Serverless lets a topic take. */
    private static final String COMPRESSED_BYTES = "8388608";

    private static final String BROKERS_DEFAULT = "-1";

    private static final Map<String, String> CONVERTERS = Map.of(
            "key.converter", MillraceConverter.class.getName(),
            "value.converter", MillraceConverter.class.getName(),
            "header.converter", StringConverter.class.getName());
    private static final Map<String, String> SOURCE = Map.of(
            "topic.creation.default.partitions", BROKERS_DEFAULT,
            "topic.creation.default.replication.factor", BROKERS_DEFAULT,
            "topic.creation.default.max.message.bytes", COMPRESSED_BYTES,
            "producer.override.compression.type", "lz4",
            "producer.override.batch.size", "262144",
            "producer.override.linger.ms", "1",
            "producer.override.max.request.size", MESSAGE_BYTES);
    private static final Map<String, String> SINK = Map.of(
            "consumer.override.isolation.level", "read_committed",
            "consumer.override.fetch.max.bytes", "8388608",
            "consumer.override.max.partition.fetch.bytes", "262144",
            "consumer.override.metadata.max.age.ms", "2000",
            "producer.override.max.request.size", MESSAGE_BYTES);
    private static final Map<String, String> DEAD_LETTERS =
            Map.of(DEAD_LETTER_REPLICAS, BROKERS_DEFAULT, "errors.deadletterqueue.context.headers.enable", "true");

    private ConnectorDefaults() {}

    /** Completes connectors that are not deployed, or whose worker is not known. */
    public static List<ConnectorSpec> fill(List<ConnectorSpec> written) {
        return fill(written, List.of());
    }

    /** Completes connectors for this worker, without the client settings that its policy forbids. */
    public static List<ConnectorSpec> fill(List<ConnectorSpec> written, ConnectClient worker) {
        List<ConnectorSpec> deployed = worker.connectors();
        boolean isRun = worker.ownRun().isPresent();
        return fill(
                        written.stream()
                                .map(one -> isRun ? one : declineForbidden(one, worker))
                                .toList(),
                        deployed)
                .stream()
                .map(one -> isRun ? onOneBroker(one) : one)
                .toList();
    }

    static List<ConnectorSpec> fill(List<ConnectorSpec> written, List<ConnectorSpec> deployed) {
        List<ConnectorSpec> others = Stream.concat(
                        written.stream().filter(ConnectorDefaults::choosesConverter),
                        deployed.stream().filter(one -> !usesOurConverter(one)))
                .toList();
        return written.stream().map(one -> complete(one, others)).toList();
    }

    /** The defaults of a connector whose file sets none of them. */
    static Map<String, String> of(ConnectorSpec connector) {
        Map<String, String> defaults = new LinkedHashMap<>();
        if (connector.kind() != ConnectorKind.OTHER) {
            defaults.putAll(new TreeMap<>(CONVERTERS));
            defaults.putAll(new TreeMap<>(connector.kind().isSource() ? SOURCE : SINK));
        }
        if (connector.kind() == ConnectorKind.SINK
                && !connector
                        .settings()
                        .getOrDefault(SinkContract.DEAD_LETTER_TOPIC, "")
                        .isBlank()) {
            defaults.putAll(new TreeMap<>(DEAD_LETTERS));
        }
        return defaults;
    }

    /**
     * Both ends of a topic must use one converter, and a topic keeps what was written into it. So a connector gets ours only
     * if none of {@code others}, which use another, is that connector or shares its topics.
     */
    private static ConnectorSpec complete(ConnectorSpec written, List<ConnectorSpec> others) {
        boolean getsConverters = others.stream()
                .noneMatch(other ->
                        other.name().equals(written.name()) || writesFor(other, written) || writesFor(written, other));
        Map<String, String> settings = new LinkedHashMap<>(written.settings());
        of(written).forEach((setting, value) -> {
            if (getsConverters || !CONVERTERS.containsKey(setting)) {
                settings.putIfAbsent(setting, value);
            }
            settings.remove(setting, "");
        });
        return written.withOnly(settings);
    }

    private static boolean choosesConverter(ConnectorSpec written) {
        return written.kind() == ConnectorKind.OTHER
                || written.settings().entrySet().stream()
                        .anyMatch(setting -> setting.getKey().matches("(key|value)\\.converter")
                                ? !isOurs(setting.getValue())
                                : setting.getKey().matches("(key|value)\\.converter\\..*")
                                        && !usesOurConverter(written));
    }

    private static boolean usesOurConverter(ConnectorSpec connector) {
        return Stream.of("key.converter", "value.converter")
                .allMatch(setting -> isOurs(connector.settings().getOrDefault(setting, "")));
    }

    private static boolean isOurs(String converter) {
        return converter.strip().matches("(dev\\.millrace\\.core\\.)?Millrace(Converter)?");
    }

    /** Debezium's sources have a {@code topic.prefix} too. */
    private static boolean writesFor(ConnectorSpec source, ConnectorSpec sink) {
        try {
            return sink.kind() == ConnectorKind.SINK
                    && source.settings().containsKey("topic.prefix")
                    && TopicSubscription.of(sink).reaches(source);
        } catch (CommandException unreadable) {
            return false; // Validation reports a bad pattern or a missing secret.
        }
    }

    /** The worker gets no address to try, so it judges only the client settings. */
    private static ConnectorSpec declineForbidden(ConnectorSpec written, ConnectClient worker) {
        Map<String, String> overrides = of(written);
        overrides
                .keySet()
                .removeIf(setting ->
                        !setting.contains(".override.") || written.settings().containsKey(setting));
        if (overrides.isEmpty()) {
            return written;
        }
        ConnectorSpec probe =
                written.withOnly(overrides).with(Map.of(ConnectorSpec.CLASS, written.className(), "topics", "any"));
        Map<String, List<String>> verdicts = worker.validate(probe);
        // A worker does not judge a sink's producer until the task starts, so that goes the way of the others.
        Map<String, String> declined = new HashMap<>();
        if (overrides.keySet().stream()
                .anyMatch(setting -> !verdicts.getOrDefault(setting, List.of()).isEmpty())) {
            overrides.keySet().stream()
                    .filter(setting -> !List.of().equals(verdicts.get(setting)))
                    .forEach(setting -> declined.put(setting, ""));
        }
        return written.with(declined);
    }

    /** Files that are written for a cluster ask for replicas, which the one broker of a run cannot have. */
    private static ConnectorSpec onOneBroker(ConnectorSpec connector) {
        Map<String, String> single = new HashMap<>();
        connector.settings().keySet().stream()
                .filter(name -> name.matches("topic\\.creation\\..*\\.(replication\\.factor|min\\.insync\\.replicas)"))
                .filter(name -> !connector.text(name).equals(BROKERS_DEFAULT))
                .forEach(name -> single.put(name, "1"));
        if (connector.settings().containsKey(SinkContract.DEAD_LETTER_TOPIC)) {
            single.put(DEAD_LETTER_REPLICAS, "1");
        }
        return connector.with(single);
    }
}
