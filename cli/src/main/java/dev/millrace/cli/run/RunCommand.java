package dev.millrace.cli.run;

import static org.apache.kafka.common.utils.internals.Exit.setExitProcedure;
import static org.apache.kafka.common.utils.internals.Exit.setHaltProcedure;
import static org.apache.kafka.common.utils.internals.Exit.setShutdownHookAdder;

import dev.millrace.cli.apply.Deployment;
import dev.millrace.cli.apply.DeploymentStep;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorFiles;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.ConnectorState;
import dev.millrace.cli.pipeline.RunAccess;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.status.StatusCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.internals.Exit.Procedure;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Runs connector files in this process, on a Kafka broker and worker of its own.")
public final class RunCommand extends Subcommand {
    private static final Duration WATCH = Duration.ofSeconds(1);
    private static final int LOOKS_BETWEEN_TROUBLES = 10;

    @Option(names = "--state", paramLabel = "FOLDER", description = "Keeps topics and offsets (${DEFAULT-VALUE}).")
    private Path state = Path.of(RunAccess.USUAL_STATE);

    @Option(names = "--port", paramLabel = "PORT", description = "Of the REST API, or 0 for any (${DEFAULT-VALUE}).")
    private int port = 8083;

    @Option(names = "--plugin-path", paramLabel = "FOLDER", description = "Holds other people's Connect plugins.")
    private List<Path> pluginPath = new ArrayList<>();

    @Parameters(paramLabel = "FILE", description = "Connector files, or folders of them. Default: connectors.")
    private List<Path> files = new ArrayList<>();

    @Override
    @SuppressWarnings("try") // The broker and the worker serve by being open.
    public Integer call() throws IOException, GeneralSecurityException, InterruptedException {
        List<ConnectorSpec> wanted = ConnectorFiles.readAsWritten(ConnectorFiles.orUsualFolder(files));
        wanted.forEach(ConnectorSpec::resolved); // A missing secret shows before the servers start.
        try (StateFolder folder = new StateFolder(state);
                PublicPort publicPort = new PublicPort(port)) {
            RunAccess access = new RunAccess(
                    folder.access(),
                    publicPort.number(),
                    "https://" + PublicPort.freeAddress(),
                    PublicPort.freeAddress(),
                    PublicPort.freeAddress());
            AccessFiles.write(access);
            publicPort.pointTo(access.folder());
            claimPort(access);
            folder.startLog();
            takeOverKafkasExits(folder.log());
            ShutdownSignal shutdown = new ShutdownSignal();
            output.note("Starting. The log is " + folder.log());
            try (EmbeddedBroker broker = new EmbeddedBroker(folder.topics(), access);
                    EmbeddedWorker worker = new EmbeddedWorker(access, pluginPath)) {
                serve(ConnectClient.at(publicPort.url()), access, wanted, shutdown);
            } catch (Exception e) {
                LoggerFactory.getLogger(RunCommand.class).error("The run has failed.", e);
                output.note("millrace: " + CommandException.describe(e));
                return shutdown.finish(ExitStatus.ERROR);
            }
            output.note("Stopped.");
            return shutdown.finish(ExitStatus.GOOD);
        }
    }

    /** A port that was chosen at random is not used again, so it needs no claim. */
    private void claimPort(RunAccess access) {
        try {
            if (port != 0) {
                access.claimPort();
            }
        } catch (IOException e) {
            output.note("Cannot write to your home folder (" + CommandException.describe(e) + "), so while this run is"
                    + " down, apply and check will send files to any program that has its port.");
        }
    }

    private void serve(ConnectClient connect, RunAccess access, List<ConnectorSpec> wanted, ShutdownSignal shutdown)
            throws InterruptedException, IOException {
        String kafka = access.kafka();
        try {
            List<DeploymentStep> steps = deploy(connect, access, wanted);
            output.result(Map.of("connect", connect.url(), "kafka", kafka, "steps", steps), out -> {
                steps.forEach(out::println);
                out.println("Connect is at " + connect.url() + " and Kafka at " + kafka + ". Ctrl-C stops.");
            });
            watch(connect, wanted, shutdown);
        } catch (CommandException e) {
            // The REST server has a shutdown hook of its own, so a signal fails the request that is under way.
            if (!shutdown.isRequested(WATCH)) {
                throw e;
            }
        }
        output.note("Stopping.");
    }

    private List<DeploymentStep> deploy(ConnectClient connect, RunAccess access, List<ConnectorSpec> wanted)
            throws IOException {
        List<String> names = wanted.stream().map(ConnectorSpec::name).toList();
        WorkerSetup setup = new WorkerSetup(EmbeddedWorker.writeConverters(access), pluginPath);
        Deployment deployment = new Deployment(connect, wanted, setup, output);
        List<DeploymentStep> steps = new ArrayList<>();
        for (ConnectorSpec present : connect.connectors()) {
            if (!names.contains(present.name())) {
                connect.delete(present.name());
                steps.add(new DeploymentStep(present.name(), DeploymentStep.Action.REMOVE, List.of()));
            }
        }
        deployment.carryOut();
        deployment.noteLeftovers();
        steps.addAll(deployment.steps());
        return steps;
    }

    /**
     * Prints each change of state and each new trouble until a stop is asked for. A failed task ends the run, so that a
     * supervisor sees it.
     */
    private void watch(ConnectClient connect, List<ConnectorSpec> wanted, ShutdownSignal shutdown)
            throws InterruptedException {
        Map<String, String> shown = new HashMap<>();
        List<String> troubles = List.of();
        for (int look = 1; !shutdown.isRequested(WATCH); look++) {
            if (look % LOOKS_BETWEEN_TROUBLES == 0) {
                troubles = showNewTroubles(connect, troubles);
            }
            for (ConnectorSpec connector : wanted) {
                ConnectorState now = connect.healthyState(connector.name());
                if (now.isRunningOrSuspended() && !now.summary().equals(shown.put(connector.name(), now.summary()))) {
                    output.note(connector + " is " + now.summary());
                }
            }
        }
    }

    private List<String> showNewTroubles(ConnectClient connect, List<String> known) {
        try {
            List<String> troubles = StatusCommand.troubles(connect);
            troubles.stream().filter(trouble -> !known.contains(trouble)).forEach(output::note);
            return troubles;
        } catch (CommandException e) {
            LoggerFactory.getLogger(RunCommand.class).warn("Cannot look for troubled tables.", e);
            return known;
        }
    }

    /** Kafka's own hook would stop the worker out of order, and its exit status would read as a finding. */
    private void takeOverKafkasExits(Path log) {
        Procedure fatal = (status, message) -> {
            output.note("millrace: The broker or the worker cannot go on. See " + log);
            Runtime.getRuntime().halt(ExitStatus.ERROR);
        };
        setExitProcedure(fatal);
        setHaltProcedure(fatal);
        setShutdownHookAdder((name, hook) -> {});
    }
}
