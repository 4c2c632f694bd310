package dev.millrace.cli.migrate;

import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.migrate.ImportReport.Note;
import dev.millrace.cli.migrate.ImportReport.Sort;
import dev.millrace.cli.pipeline.ConnectorFiles;
import dev.millrace.cli.pipeline.JsonFile;
import dev.millrace.cli.pipeline.NewFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code millrace import}, which hands the file to {@link RiverImport}, {@link LogstashImport} or {@link CanalImport}. */
@Command(
        name = "import",
        description = "Turns the river's, Logstash's or Canal's files into connector files, and says what will differ.")
public final class ImportCommand extends Subcommand {

    /** What {@code --json} prints. */
    record Result(List<String> files, List<Note> notes) {}

    @Parameters(
            paramLabel = "FILE",
            description = "A river.toml; a Logstash file, folder or pipelines.yml; a Canal adapter's YAML or folder.")
    private Path file = Path.of("");

    @Option(names = "--out", paramLabel = "FOLDER", description = "Where the files go. Default: connectors.")
    private Path folder = Path.of(ConnectorFiles.FOLDER);

    @Option(names = "--name", description = "Starts the names of connectors and topics. Default: the tool's name.")
    private @Nullable String name;

    @Option(names = "--resume", description = "Begin at the old tool's saved position, and not with a load.")
    private boolean resume;

    @Option(names = "--timezone", paramLabel = "ZONE", description = "The old tool's zone. Default: this machine's.")
    private ZoneId zone = ZoneId.systemDefault();

    @Option(names = "--format", description = "river, logstash, pipelines or canal. Default: by the file.")
    private @Nullable ImportFormat format;

    @Option(names = "--support-escapes", description = "For a logstash.yml with config.support_escapes: true.")
    private boolean escapes;

    @Option(names = "--binlog", description = "Have Logstash's statements follow the binlog, which shows deletes.")
    private boolean binlog;

    @Option(names = "--force", description = "Replace files that exist.")
    private boolean force;

    @Override
    public Integer call() throws IOException {
        String legalName = name == null ? null : ConnectorDraft.legalName(name);
        ImportRequest request = new ImportRequest(file, legalName, zone, resume, escapes, binlog, System.getenv());
        ImportReport report = new ImportReport();
        List<ConnectorDraft> connectors =
                switch (format == null ? ImportFormat.of(file) : format) {
                    case RIVER -> new RiverImport(request, report).connectors();
                    case CANAL -> new CanalImport(request, report).connectors();
                    case LOGSTASH -> new LogstashImport(request, report).ofPipeline();
                    case PIPELINES -> new LogstashImport(request, report).ofPipelinesFile();
                };
        FilePosition top = new FilePosition(file.toString(), 1, 1);
        for (ConnectorDraft connector : connectors) {
            String remedy = " would refuse it, and millrace check says why. Correct it in that file.";
            connector
                    .refusedSettings()
                    .forEach(key -> report.add(Sort.NOT_CARRIED, top, key, connector.name() + remedy));
        }
        List<Note> notes = report.finish();
        Map<String, String> texts = new LinkedHashMap<>();
        connectors.forEach(connector -> texts.put(connector.name() + ".json", JsonFile.format(connector.body())));
        List<Path> files = NewFiles.write(folder, texts, force);
        output.result(new Result(files.stream().map(Path::toString).toList(), notes), out -> print(files, notes, out));
        boolean complete = !files.isEmpty() && notes.stream().noneMatch(note -> note.sort() == Sort.NOT_CARRIED);
        return complete ? ExitStatus.GOOD : ExitStatus.FINDING;
    }

    private void print(List<Path> files, List<Note> notes, PrintWriter out) {
        Sort section = null;
        for (Note note : notes) {
            if (note.sort() != section) {
                out.println((section == null ? "" : "\n") + note.sort().heading + ":");
                section = note.sort();
            }
            String subject = note.file() + ":" + note.line() + " " + note.setting();
            out.println("  " + subject.strip() + ": " + note.text());
        }
        out.println();
        files.forEach(written -> out.println("Wrote " + written));
        out.println(
                files.isEmpty() ? "Nothing in it goes from MySQL to Elasticsearch." : "Next: millrace check " + folder);
    }
}
