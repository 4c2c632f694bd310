package dev.millrace.cli.check;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.core.MillraceConverter;
import dev.millrace.sink.api.SinkContract;
import dev.millrace.source.api.SourceReader;
import dev.millrace.source.api.TableRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.kafka.common.KafkaException;

/** Warns of settings that are valid, and yet slow or unsafe. */
final class SettingsAdvice {
    private static final List<String> CONVERTERS = List.of("key.converter", "value.converter");
    private static final String BATCH = "producer.override.batch.size";
    private static final String COMPRESSION = "producer.override.compression.type";
    private static final String IN_FLIGHT = "producer.override.max.in.flight.requests.per.connection";
    private static final String ISOLATION = "consumer.override.isolation.level";
    private static final String METADATA_AGE = "consumer.override.metadata.max.age.ms";
    private static final int SMALL_BATCH = 65_536;

    private final ConnectorSpec connector;
    private final WorkerSetup worker;
    private final List<Finding> findings = new ArrayList<>();

    private SettingsAdvice(ConnectorSpec connector, WorkerSetup worker) {
        this.connector = connector;
        this.worker = worker;
    }

    static List<Finding> on(ConnectorSpec connector, WorkerSetup worker) {
        SettingsAdvice advice = new SettingsAdvice(connector, worker);
        if (connector.kind().isSource()) {
            advice.onSource();
        } else if (connector.kind() == ConnectorKind.SINK) {
            advice.onSink();
        }
        return advice.findings;
    }

    /** Warns of what is unsafe about the server of a connector whose settings are valid. */
    static List<Finding> onServer(ConnectorSpec connector) {
        if (!connector.kind().isSource() || connector.kind() == ConnectorKind.SEARCH_SOURCE) {
            return List.of();
        }
        try (SourceReader source = connector.openReader()) {
            Optional<String> filter = connector.polls() ? Optional.empty() : source.binlogWarning();
            List<TableRows> tables = source.tables();
            Stream<String> leftOut = tables.stream()
                    .filter(table -> table.problem() != null)
                    .map(table -> table.name() + " will be left out. " + table.problem());
            Stream<Finding> warnings =
                    Stream.concat(filter.stream(), leftOut).map(text -> Finding.warning(connector, "", text));
            return Stream.of(warnings, repeatedKeys(connector, tables), costs(connector, tables))
                    .flatMap(found -> found)
                    .toList();
        } catch (CommandException | KafkaException e) {
            // A worker has validated the settings, and may reach a server that this machine cannot. In that case the
            // task logs the warning.
            return List.of();
        }
    }

    private static Stream<Finding> repeatedKeys(ConnectorSpec connector, List<TableRows> tables) {
        return tables.stream().flatMap(table -> {
            boolean isStatement = table.name().equals(connector.text("statement.name"));
            String setting = isStatement ? "statement.key.columns" : "message.key.columns";
            try {
                List<String> key = table.repeatedKey();
                return key.isEmpty()
                        ? Stream.empty()
                        : Stream.of(
                                Finding.error(
                                        connector,
                                        setting,
                                        "Several rows of " + table.name() + " have the same " + String.join(", ", key)
                                                + ", and the index can hold only one of them. Name columns that identify a row."));
            } catch (KafkaException e) {
                return Stream.of(
                        Finding.note(connector, setting, "The key may not be unique. " + CommandException.describe(e)));
            }
        });
    }

    /** Says what a change to each table of a document costs. The first shard stands for the others. */
    private static Stream<Finding> costs(ConnectorSpec connector, List<TableRows> tables) {
        Map<String, TableRows> documents = new LinkedHashMap<>();
        tables.stream()
                .filter(TableRows::isJoined)
                .forEach(rows ->
                        documents.putIfAbsent("documents." + rows.origin().table(), rows));
        return documents.entrySet().stream()
                .flatMap(document -> Stream.concat(
                        document.getValue().missingIndexes().stream()
                                .map(text -> Finding.warning(connector, document.getKey(), text)),
                        document.getValue().costs().stream()
                                .map(text -> Finding.note(connector, document.getKey(), text))));
    }

    /** Warns of settings in which a source and the sink that reads it do not fit each other. */
    static List<Finding> between(ConnectorSpec source, ConnectorSpec sink, WorkerSetup worker) {
        List<Finding> findings = new ArrayList<>();
        for (String setting : CONVERTERS) {
            if (!simpleName(converter(source, setting, worker)).equals(simpleName(converter(sink, setting, worker)))) {
                findings.add(Finding.warning(
                        sink, setting, source + " writes with another converter. Give both the same one."));
            }
        }
        if (source.text("sweep.enabled").equalsIgnoreCase("false")) {
            // A pipeline that polls may be meant to keep deleted rows, as one that was imported from Logstash is.
            findings.add(
                    source.polls()
                            ? Finding.note(
                                    source,
                                    "sweep.enabled",
                                    sink + " keeps the documents of deleted rows, since sweeps are off.")
                            : Finding.warning(
                                    source,
                                    "sweep.enabled",
                                    sink + " would keep the documents of truncated rows. Remove this."));
        }
        return findings;
    }

    private void onSource() {
        warnIf(
                NumberUtils.toInt(connector.text(BATCH)) < SMALL_BATCH,
                BATCH,
                "Connect sends one batch at a time, so small ones are slow. Set it to 262144.");
        warnIf(
                connector.text(COMPRESSION).matches("|none|gzip"),
                COMPRESSION,
                "Rows reach Kafka faster with lz4. Set it to that.");
        warnIf(
                NumberUtils.toInt(connector.text(IN_FLIGHT)) > 1,
                IN_FLIGHT,
                "Batches could overtake each other, or be retried for good. Remove this.");
        warnIf(
                converter(connector, "value.converter", worker).matches("|.*\\bJson(Converter)?"),
                "value.converter",
                "JsonConverter, which most workers default to, repeats the schema in each record or leaves out the"
                        + " types. Set " + MillraceConverter.class.getName() + " here and on the sink.");
        warnIf(
                connector.toleratesErrors(),
                ConnectorSpec.TOLERANCE,
                "A source has no dead-letter topic, so rows that fail would be lost. Remove this.");
    }

    private void onSink() {
        warnIf(
                !connector.text(ISOLATION).equalsIgnoreCase("read_committed"),
                ISOLATION,
                "Behind an exactly-once source it would index aborted records. Set it to read_committed.");
        warnIf(
                !connector.text("topics.regex").isEmpty()
                        && connector.text(METADATA_AGE).isEmpty(),
                METADATA_AGE,
                "A new table's topic would go unnoticed for up to five minutes. Set it to 2000.");
        warnIf(
                connector.toleratesErrors()
                        && connector.text(SinkContract.DEAD_LETTER_TOPIC).isEmpty(),
                ConnectorSpec.TOLERANCE,
                "Rejected rows would be kept nowhere. Set errors.deadletterqueue.topic.name.");
    }

    private void warnIf(boolean applies, String setting, String message) {
        if (applies) {
            findings.add(Finding.warning(connector, setting, message));
        }
    }

    private static String converter(ConnectorSpec connector, String setting, WorkerSetup worker) {
        return connector.text(setting).isEmpty()
                ? worker.settings().getOrDefault(setting, "").strip()
                : connector.text(setting);
    }

    private static String simpleName(String type) {
        return type.replaceAll("^.*\\.|Converter$", "");
    }
}
