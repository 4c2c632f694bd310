package dev.millrace.cli.init;

import dev.millrace.cli.check.Finding;
import dev.millrace.cli.check.PipelineChecker;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Questions;
import dev.millrace.cli.console.ShellWords;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.pipeline.ConnectorFiles;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.preview.PipelineStepException;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.core.SettingParsers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description = "Looks at a MySQL database, and writes connector files that are ready to run.",
        sortOptions = false)
public final class InitCommand extends Subcommand {
    @Mixin
    private MySqlOptions mysql = new MySqlOptions();

    @Mixin
    private SearchOptions search = new SearchOptions();

    @Option(
            names = "--table",
            paramLabel = "TABLE",
            split = ",",
            description = "Index this table's rows as they are. Default: all, unless there is a --document.")
    private List<String> tables = new ArrayList<>();

    @Option(
            names = "--document",
            paramLabel = "TABLE",
            split = ",",
            description = "Draft a SELECT of this table's rows with those that foreign keys tie to them.")
    private List<String> documents = new ArrayList<>();

    @Option(
            names = "--keep-column",
            paramLabel = "TABLE.COLUMN",
            split = ",",
            description = "Index this column although it looks like a secret.")
    private List<String> keptColumns = new ArrayList<>();

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "Starts the names of connectors, topics and indices. Default: the database's.")
    private String name = "";

    @Option(names = "--out", paramLabel = "FOLDER", description = "Where the files go. Default: connectors.")
    private Path folder = Path.of(ConnectorFiles.FOLDER);

    @Option(names = "--force", description = "Replace files that exist.")
    private boolean force;

    @Option(names = "--take-over", description = "Go on although another program's documents are in the indices.")
    private boolean takesOver;

    @Override
    public Integer call() throws IOException {
        if (!name.strip().matches("([A-Za-z0-9][\\w-]{0,79})?")) {
            throw new CommandException("Give a --name of up to 80 letters, digits, hyphens and underscores.");
        }
        Questions questions = new Questions(output);
        MySqlOptions.Database database = mysql.survey(questions);
        TableChoice choice = choose(database, questions);
        String prefix = prefix(database.name());
        if (choice.isEmpty()) {
            InitReport report = InitReport.of(prefix, choice, table -> "", List.of(), List.of());
            output.layOut(report, report::print);
            throw new CommandException("No table of " + database.name() + " can be indexed, so nothing was written.");
        }
        Map<String, String> cluster = search.connect(questions);
        if (!takesOver) {
            OccupiedIndex.under(prefix, cluster).ifPresent(index -> confirmTakeOver(index, questions));
        }
        PipelineFiles pipeline = new PipelineFiles(folder, prefix, database, cluster, choice);
        List<Path> files = pipeline.write(force
                || (pipeline.existsInPart()
                        && questions.confirms("Replace " + prefix + "'s files in " + folder + "?")));
        List<ConnectorSpec> connectors = ConnectorFiles.read(
                files.stream().filter(file -> file.toString().endsWith(".json")).toList());
        List<Finding> findings = check(connectors);
        Map<String, String> indices = indices(connectors.get(0), connectors.get(1));
        InitReport report = InitReport.of(
                prefix, choice, table -> indices.getOrDefault(pipeline.nameOf(table), ""), files, findings);
        String argument =
                folder.equals(Path.of(ConnectorFiles.FOLDER)) ? "" : " " + ShellWords.quote(folder.toString());
        output.layOut(report, text -> {
            report.print(text);
            text.line(findings.isEmpty() ? "Next: millrace run" + argument : "Then: millrace check" + argument);
        });
        return findings.isEmpty() ? ExitStatus.GOOD : ExitStatus.FINDING;
    }

    private void confirmTakeOver(String index, Questions questions) {
        String danger =
                "The index " + index + " has another program's documents, which rows with their ids may replace.";
        if (questions.canAsk()) {
            output.note(danger);
        }
        if (!questions.confirms("Go on?")) {
            throw new CommandException((questions.canAsk() ? "" : danger + " ")
                    + "Nothing was written. Give another --name, or --take-over.");
        }
    }

    /** Someone who has typed the address as an option is asked nothing that has a default. */
    private TableChoice choose(MySqlOptions.Database database, Questions questions) {
        SecretColumns secrets = new SecretColumns(keptColumns, database.tables());
        TableChoice choice = TableChoice.of(database, tables, documents, secrets);
        if (mysql.isGiven() || !tables.isEmpty() || !documents.isEmpty() || choice.isEmpty()) {
            return choice;
        }
        List<InitReport.ChosenTable> offered = InitReport.ChosenTable.of(choice.tables(), table -> "");
        output.layOut(offered, text -> InitReport.ChosenTable.print(offered, text));
        while (true) {
            List<String> roots =
                    SettingParsers.items(questions.ask("Tables to index with their related rows, if any", ""));
            List<String> plain = SettingParsers.items(
                    questions.ask("Tables to index as they are, or * for all", roots.isEmpty() ? "*" : ""));
            try {
                return TableChoice.of(database, plain, roots, secrets);
            } catch (CommandException slip) {
                output.note(CommandException.describe(slip));
            }
        }
    }

    private String prefix(String database) {
        String legal =
                database.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", "");
        return name.isBlank() ? (legal.isEmpty() ? "main" : legal) : name.strip();
    }

    /** Asks the sink for each table's index, since an index's name cannot hold all that a table's can. */
    private static Map<String, String> indices(ConnectorSpec source, ConnectorSpec sink) {
        Map<String, String> indices = new HashMap<>();
        try {
            PipelineSource.forEachTable(
                    source,
                    sink,
                    new WorkerSetup(null, List.of()),
                    table -> table.placements()
                            .forEach(place -> indices.put(
                                    table.rows().name(), place.destination().indices())));
            return indices;
        } catch (CommandException | KafkaException | PipelineStepException e) {
            return Map.of(); // The check has met the same failure, and reports it.
        }
    }

    private static List<Finding> check(List<ConnectorSpec> connectors) {
        return new PipelineChecker(connectors, new WorkerSetup(null, List.of()), Optional.empty())
                .run().stream()
                        .filter(finding -> finding.severity() != Finding.Severity.NOTE)
                        .toList();
    }
}
