package dev.millrace.cli.remove;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Questions;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectOptions;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.KafkaOptions;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.preview.WorkerOptions;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.SearchRetrier;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "remove",
        description = "Takes a pipeline away with its offsets, so that deploying it again loads everything.")
public final class RemoveCommand extends Subcommand {
    @Mixin
    private ConnectOptions worker = new ConnectOptions();

    @Mixin
    private WorkerOptions plugins = new WorkerOptions();

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    @Option(names = "--topics", description = "Delete its topics too, with the dead letters.")
    private boolean withTopics;

    @Option(names = "--indices", description = "Delete its indices too, unless they hold other documents.")
    private boolean withIndices;

    @Option(names = "--dry-run", description = "Only list what would go.")
    private boolean dryRun;

    @Option(names = "--yes", description = "Do not ask. A script needs this.")
    private boolean confirmed;

    @Parameters(arity = "0..1", paramLabel = "SINK", description = "The pipeline's sink, if there are several.")
    private String name = "";

    @Override
    public Integer call() throws IOException {
        ConnectClient connect = worker.require();
        List<ConnectorSpec> all = connect.connectors();
        Pipeline pipeline = Pipeline.among(all, name.strip(), Optional.of(connect));
        try (Admin topics = withTopics ? kafka.require(connect) : null;
                IndexClient indices =
                        withIndices ? new IndexClient(pipeline.sink(), SearchRetrier.noRetries()) : null) {
            Removal removal = new Removal(connect, all, pipeline, topics, indices);
            RemovalPlan plan = removal.plan(plugins.setup());
            output.layOut(plan, plan::print);
            if (dryRun) {
                return ExitStatus.GOOD;
            }
            confirm();
            removal.carryOut(plan);
        }
        output.note("Removed."
                + (connect.ownRun().isPresent() ? " The run's next start deploys whatever files it is given." : ""));
        return ExitStatus.GOOD;
    }

    private void confirm() {
        Questions questions = new Questions(output);
        if (!confirmed && !questions.confirms("Delete these for good?")) {
            throw new CommandException("Nothing was removed." + (questions.canAsk() ? "" : " To go on, give --yes."));
        }
    }
}
