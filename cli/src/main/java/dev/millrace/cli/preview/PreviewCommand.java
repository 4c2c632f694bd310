package dev.millrace.cli.preview;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.SearchRetrier;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "preview",
        description = "Shows the documents and the mapping that rows would give, and writes nothing.")
public final class PreviewCommand extends Subcommand {
    @Mixin
    private PipelineOptions pipeline = new PipelineOptions();

    @Mixin
    private WorkerOptions worker = new WorkerOptions();

    @Mixin
    private TableOptions tables = new TableOptions();

    @Option(names = "--key", paramLabel = "KEY", description = "Only this row, as in 7, 7,2 or order_id=7,line=2.")
    private @Nullable String key;

    @Option(names = "--limit", paramLabel = "N", description = "Show N rows of each table (${DEFAULT-VALUE}).")
    private int limit = 3;

    @Override
    public Integer call() {
        if (limit < 1) {
            throw new CommandException("--limit is a number of rows. Give 1 or more.");
        }
        try (OpenPipeline open = new OpenPipeline(pipeline.findAsEdited(), worker.setup(), SearchRetrier.noRetries())) {
            List<PipelineTable> chosen = tables.chooseIn(open);
            if (key != null && tables.coversAll() && chosen.size() > 1) {
                throw new CommandException("--key needs --table, since the pipeline has several.");
            }
            Optional<String> outage = IndexClient.whyUnreachable(open.pipeline().sink());
            outage.ifPresent(why -> output.note(
                    "This preview lacks what existing indices, templates and ingest pipelines would add. " + why));
            IndexClient index = outage.isPresent() ? null : open.index();
            List<TablePreview> previews = chosen.stream()
                    .flatMap(table -> preview(table, index).stream())
                    .toList();
            if (previews.isEmpty()) {
                throw TypedKey.noSuchShard();
            }
            output.layOut(Map.of("tables", previews), text -> previews.forEach(one -> one.print(text)));
            return previews.stream().allMatch(one -> one.errors().isEmpty()) ? ExitStatus.GOOD : ExitStatus.FINDING;
        }
    }

    private Optional<TablePreview> preview(PipelineTable table, @Nullable IndexClient index) {
        TablePreviewer previewer = new TablePreviewer(table, index);
        return key == null || table.rows().problem() != null
                ? Optional.of(previewer.first(limit))
                : new TypedKey(key).in(table).map(previewer::byKey);
    }
}
