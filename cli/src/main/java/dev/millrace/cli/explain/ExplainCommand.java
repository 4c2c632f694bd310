package dev.millrace.cli.explain;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.DurationConverter;
import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.pipeline.KafkaOptions;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.preview.OpenPipeline;
import dev.millrace.cli.preview.PipelineOptions;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.preview.TypedKey;
import dev.millrace.cli.preview.WorkerOptions;
import dev.millrace.cli.search.SearchRetrier;
import dev.millrace.cli.topics.SinkTopics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "explain", description = "Follows one row from MySQL to the index, and says what to do if they differ.")
public final class ExplainCommand extends Subcommand {
    @Mixin
    private PipelineOptions pipeline = new PipelineOptions();

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    @Mixin
    private WorkerOptions worker = new WorkerOptions();

    @Option(
            names = "--table",
            required = true,
            paramLabel = "NAME",
            description = "The table or document: table or db.table.")
    private String table = "";

    @Option(
            names = "--key",
            required = true,
            paramLabel = "KEY",
            description = "The row, as in 7, 7,2 or order_id=7,line=2.")
    private String key = "";

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "How long to wait for a change that may be on its way. Default: 15s.")
    private Duration patience = Duration.ofSeconds(15);

    @Override
    public Integer call() {
        Pipeline found = pipeline.find();
        try (OpenPipeline open = new OpenPipeline(found, worker.setup(), SearchRetrier.noRetries());
                SinkTopics topics = SinkTopics.ifReachable(
                        kafka, found, why -> output.note("Dead letters were not looked at. " + why))) {
            RowExplainer explainer = new RowExplainer(open, topics, patience);
            List<Explanation> explanations = new ArrayList<>();
            for (PipelineTable one : open.choose(List.of(table))) {
                if (one.rows().problem() != null) {
                    throw new CommandException(
                            "The source leaves the table out. " + one.rows().problem());
                }
                new TypedKey(key).in(one).ifPresent(parsed -> explanations.add(explainer.explain(one, parsed)));
            }
            if (explanations.isEmpty()) {
                throw TypedKey.noSuchShard();
            }
            explanations.forEach(one -> output.layOut(one, one::print));
            return explanations.stream().allMatch(Explanation::agrees) ? ExitStatus.GOOD : ExitStatus.FINDING;
        }
    }
}
