package dev.millrace.cli.status;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectOptions;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.RunAccess;
import dev.millrace.cli.pipeline.Waiting;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Shows each connector's state, lag, load, dead letters and last error.")
public final class StatusCommand extends Subcommand {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final String CLEAR_SCREEN = "\033[H\033[2J";

    @Mixin
    private ConnectOptions worker = new ConnectOptions();

    @Option(names = "--watch", description = "Show it again every two seconds, until interrupted.")
    private boolean watch;

    @Option(
            names = "--bootstrap-server",
            paramLabel = "HOST:PORT",
            description = "Kafka, for the sinks' lag, dead letters and problems. Your own run needs none.")
    private String kafka = "";

    @Option(names = "--command-config", paramLabel = "FILE", description = "Properties for the Kafka client.")
    private @Nullable Path kafkaSettings;

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "One connector; for a sink, its sources too.")
    private String name = "";

    @Override
    public Integer call() throws IOException {
        ConnectClient connect = worker.require();
        List<ConnectorStatus> rows = show(connect);
        while (watch) {
            Waiting.pause(INTERVAL);
            try {
                show(connect);
            } catch (CommandException outage) {
                output.note(CommandException.describe(outage));
            }
        }
        return rows.stream().anyMatch(ConnectorStatus::needsAttention) ? ExitStatus.FINDING : ExitStatus.GOOD;
    }

    /** The troubled tables of the caller's own run, each with its connector and its remedy. */
    public static List<String> troubles(ConnectClient connect, RunAccess run) throws IOException {
        try (KafkaStatus topics = new KafkaStatus(run.kafka(), null, Optional.of(run))) {
            return new StatusCollector(connect, topics, connect.connectors(), false).troubles();
        }
    }

    private List<ConnectorStatus> show(ConnectClient connect) throws IOException {
        List<ConnectorSpec> connectors = connect.connectors();
        Optional<RunAccess> run = connect.ownRun();
        String servers = kafka.isBlank() ? run.map(RunAccess::kafka).orElse("") : kafka.strip();
        try (KafkaStatus topics = servers.isEmpty() ? null : new KafkaStatus(servers, kafkaSettings, run)) {
            List<ConnectorStatus> rows = new StatusCollector(connect, topics, connectors, !watch).collect(name.strip());
            output.result(Map.of("connectors", rows), out -> {
                if (watch) {
                    out.print(output.isTerminal() ? CLEAR_SCREEN : System.lineSeparator());
                }
                StatusTable.print(rows, out);
            });
            return rows;
        }
    }
}
