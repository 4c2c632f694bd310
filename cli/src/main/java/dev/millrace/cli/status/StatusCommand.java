package dev.millrace.cli.status;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectOptions;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.KafkaConnection;
import dev.millrace.cli.pipeline.KafkaOptions;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.topics.SinkTopics;
import dev.millrace.sink.api.SinkContract;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description = "Says whether search is right, with lag, progress, and a remedy for each problem.")
public final class StatusCommand extends Subcommand {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final String CLEAR_SCREEN = "\033[H\033[2J";

    @Mixin
    private ConnectOptions worker = new ConnectOptions();

    @Option(names = "--watch", description = "Show it again every two seconds, until interrupted.")
    private boolean watch;

    @Option(names = "--strict", description = "Also exit with 1 if something could not be checked.")
    private boolean isStrict;

    @Mixin
    private StatusOptions options = new StatusOptions();

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "One connector; for a sink, its sources too.")
    private String name = "";

    @Override
    public Integer call() {
        StatusCollector collector =
                new StatusCollector(worker.require(), options, new ProgressClock(System::nanoTime), !watch);
        StatusReport.Health health = show(collector);
        for (Duration took = Duration.ZERO; watch; ) {
            // The servers rest for at least as long as a look has kept them busy.
            Waiting.pause(Collections.max(List.of(INTERVAL, took)));
            long began = System.nanoTime();
            try {
                show(collector);
            } catch (CommandException outage) {
                output.note(CommandException.describe(outage));
            }
            took = Waiting.since(began);
        }
        return switch (health) {
            case WRONG, LOADING, REREADING, BLIND -> ExitStatus.FINDING;
            case UNKNOWN, EMPTY -> isStrict ? ExitStatus.FINDING : ExitStatus.GOOD;
            case HEALTHY -> ExitStatus.GOOD;
        };
    }

    /** What the connectors of the caller's own run report themselves, each with its remedy. This asks no database. */
    public static List<String> troubles(ConnectClient connect) {
        List<String> troubles = new ArrayList<>();
        for (ConnectorSpec connector : connect.connectors()) {
            Consumer<String> add = trouble -> troubles.add(connector + ": " + trouble);
            if (connector.kind().isSource()) {
                connect.progress(connector).troubles().forEach(add);
            } else if (connector.kind() == ConnectorKind.SINK) {
                try (SinkTopics topics = new SinkTopics(new KafkaOptions(), connect, connector)) {
                    topics.positions().problems().forEach(add);
                    String queue = connector.text(SinkContract.DEAD_LETTER_TOPIC);
                    if (!queue.isEmpty() && topics.count(queue) > 0) {
                        add.accept(
                                "It has dead letters. millrace dead-letters lists the rows that are still rejected.");
                    }
                } catch (KafkaException | KafkaConnection.UnreachableException e) {
                    throw new CommandException(CommandException.describe(e), e);
                }
            }
        }
        return troubles;
    }

    private StatusReport.Health show(StatusCollector collector) {
        StatusReport report = StatusReport.of(collector.collect(name.strip()));
        output.layOut(report, text -> {
            if (watch) {
                text.out().print(output.showsResults() ? CLEAR_SCREEN : System.lineSeparator());
            }
            report.print(text);
        });
        return report.health();
    }
}
