package dev.millrace.cli.deadletters;

import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.console.TextLayout;
import dev.millrace.cli.pipeline.KafkaOptions;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.preview.OpenPipeline;
import dev.millrace.cli.preview.PipelineOptions;
import dev.millrace.cli.preview.TableOptions;
import dev.millrace.cli.preview.WorkerOptions;
import dev.millrace.cli.search.SearchRetrier;
import dev.millrace.cli.topics.SinkTopics;
import dev.millrace.sink.api.SinkContract;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "dead-letters", description = "Lists the rows that are still rejected, with table, key and reason.")
public final class DeadLettersCommand extends Subcommand {
    @Mixin
    private PipelineOptions pipeline = new PipelineOptions();

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    @Mixin
    private WorkerOptions worker = new WorkerOptions();

    @Mixin
    private TableOptions tables = new TableOptions();

    @Option(names = "--all", description = "Also list those whose rows have since arrived or gone.")
    private boolean listsAll;

    @Option(names = "--limit", paramLabel = "N", description = "List the latest N, or all for 0 (${DEFAULT-VALUE}).")
    private int limit = 100;

    @Override
    public Integer call() {
        Pipeline found = pipeline.findDeployed();
        try (SinkTopics topics = SinkTopics.of(kafka, found);
                OpenPipeline open = new OpenPipeline(found, worker.setup(), SearchRetrier.noRetries())) {
            DeadLetters letters =
                    DeadLetters.read(open, tables.coversAll() ? open.tables() : tables.chooseIn(open), topics);
            List<DeadLetter> unresolved = letters.unresolved();
            List<DeadLetter> chosen = listsAll ? letters.all() : unresolved;
            List<DeadLetter> shown = chosen.subList(limit > 0 ? Math.max(0, chosen.size() - limit) : 0, chosen.size());
            // Without a queue, the sink keeps its rejected rows and reports them itself.
            boolean hasQueue =
                    !found.sink().text(SinkContract.DEAD_LETTER_TOPIC).isEmpty();
            List<String> problems = hasQueue
                    ? letters.gap().stream().toList()
                    : topics.positions().problems();
            int resolved = letters.all().size() - unresolved.size();
            output.layOut(
                    Map.of(
                            "deadLetters",
                            shown,
                            "unresolved",
                            unresolved.size(),
                            "resolved",
                            resolved,
                            "unread",
                            letters.unread(),
                            "problems",
                            problems),
                    text -> {
                        if (!hasQueue) {
                            text.paragraph(found.sink() + " has no dead-letter queue, since "
                                    + SinkContract.DEAD_LETTER_TOPIC + " is not set.");
                            problems.forEach(problem -> text.paragraph("Problem: ", problem));
                            return;
                        }
                        print(shown, chosen.size(), text);
                        problems.forEach(problem -> text.paragraph("Problem: ", problem));
                        text.paragraph(TextLayout.number(unresolved.size()) + " still rejected, "
                                + TextLayout.number(resolved) + " since arrived or gone.");
                        if (unresolved.stream().anyMatch(letter -> letter.row() != null)) {
                            text.paragraph(
                                    "A row that you correct arrives by itself. After correcting the mapping or the pipeline, run:");
                            text.line("  " + open.command("repair --dead-letters"));
                        }
                    });
            return unresolved.isEmpty() && problems.isEmpty() ? ExitStatus.GOOD : ExitStatus.FINDING;
        }
    }

    private static void print(List<DeadLetter> letters, int total, TextLayout text) {
        if (total > letters.size()) {
            text.paragraph("... and " + TextLayout.number(total - letters.size()) + " earlier; --limit lists them.");
        }
        for (DeadLetter letter : letters) {
            text.paragraph(
                    letter.table() + " " + Objects.requireNonNullElse(letter.key(), "(at " + letter.place() + ")") + " "
                            + Instant.ofEpochMilli(letter.millis()).truncatedTo(ChronoUnit.SECONDS)
                            + (letter.resolved() ? " (resolved)" : ""));
            text.paragraph("  ", letter.reason());
        }
    }
}
