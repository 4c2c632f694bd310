package dev.millrace.cli.await;

import dev.millrace.cli.console.DurationConverter;
import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.deadletters.DeadLetters;
import dev.millrace.cli.pipeline.KafkaOptions;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.OpenPipeline;
import dev.millrace.cli.preview.PipelineOptions;
import dev.millrace.cli.preview.TableOptions;
import dev.millrace.cli.preview.WorkerOptions;
import dev.millrace.cli.search.SearchRetrier;
import dev.millrace.cli.topics.SinkTopics;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "wait", description = "Returns once all that is committed now is searchable.")
public final class WaitCommand extends Subcommand {
    @Mixin
    private PipelineOptions pipeline = new PipelineOptions();

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    @Mixin
    private WorkerOptions worker = new WorkerOptions();

    @Mixin
    private TableOptions tables = new TableOptions();

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "Then give up, with the status 1. Default: 3m.")
    private Duration timeout = Duration.ofMinutes(3);

    @Override
    public Integer call() {
        long began = System.nanoTime();
        Pipeline found = pipeline.findDeployed();
        try (SinkTopics topics = SinkTopics.of(kafka, found);
                OpenPipeline open = new OpenPipeline(found, worker.setup(), new SearchRetrier(timeout, output::note))) {
            if (open.sources().size() < found.sources().size()
                    || open.sources().stream().anyMatch(source -> source.spec().polls())) {
                output.note(
                        "A source that polls tells no position, so changes that it has yet to find may come later.");
            }
            Stream.concat(found.sources().stream(), Stream.of(found.sink()))
                    .filter(DeadLetters::dropsFailedRecords)
                    .forEach(connector -> output.note(connector.name()
                            + " drops the records that fail, so those go unseen. millrace verify finds their rows."));
            List<String> problems = new SearchableWait(open, tables.chooseIn(open), tables.coversAll(), topics)
                    .await(timeout.minus(Waiting.since(began)));
            long millis = Waiting.since(began).toMillis();
            output.layOut(Map.of("searchable", problems.isEmpty(), "millis", millis, "problems", problems), text -> {
                String time = String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
                text.paragraph(
                        problems.isEmpty()
                                ? "All that was committed is searchable, after " + time + "."
                                : "Not all is searchable after " + time + ".");
                problems.forEach(problem -> text.paragraph("Problem: ", problem));
            });
            return problems.isEmpty() ? ExitStatus.GOOD : ExitStatus.FINDING;
        }
    }
}
