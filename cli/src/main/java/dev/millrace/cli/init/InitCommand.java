package dev.millrace.cli.init;

import dev.millrace.cli.check.Finding;
import dev.millrace.cli.check.PipelineChecker;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Questions;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.pipeline.ConnectorFiles;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.core.SettingParsers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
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
            InitReport report = InitReport.of(prefix, choice, List.of(), List.of());
            output.result(report, report::print);
            throw new CommandException("No table of " + database.name() + " can be indexed, so nothing was written.");
        }
        List<Path> files = new PipelineFiles(folder, prefix, database, search.connect(questions), choice).write(force);
        List<Finding> findings = check(files);
        InitReport report = InitReport.of(prefix, choice, files, findings);
        String argument = folder.equals(Path.of(ConnectorFiles.FOLDER)) ? "" : " " + folder;
        output.result(report, out -> {
            report.print(out);
            out.println(findings.isEmpty() ? "Next: millrace run" + argument : "Then: millrace check" + argument);
        });
        return findings.isEmpty() ? ExitStatus.GOOD : ExitStatus.FINDING;
    }

    /** Someone who has typed the address as an option is asked nothing that has a default. */
    private TableChoice choose(MySqlOptions.Database database, Questions questions) {
        SecretColumns secrets = new SecretColumns(keptColumns, database.tables());
        TableChoice choice = TableChoice.of(database, tables, documents, secrets);
        if (mysql.isGiven() || !tables.isEmpty() || !documents.isEmpty() || choice.isEmpty()) {
            return choice;
        }
        InitReport.TableSize.lines(InitReport.TableSize.of(choice.tables())).forEach(output::note);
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

    private static List<Finding> check(List<Path> files) {
        List<ConnectorSpec> connectors = ConnectorFiles.read(
                files.stream().filter(file -> file.toString().endsWith(".json")).toList());
        return new PipelineChecker(connectors, new WorkerSetup(null, List.of()), Optional.empty())
                .run().stream()
                        .filter(finding -> finding.severity() != Finding.Severity.NOTE)
                        .toList();
    }
}
