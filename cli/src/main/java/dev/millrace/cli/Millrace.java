package dev.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.cli.apply.ApplyCommand;
import dev.millrace.cli.await.WaitCommand;
import dev.millrace.cli.check.CheckCommand;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.CommandOutput;
import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.deadletters.DeadLettersCommand;
import dev.millrace.cli.explain.ExplainCommand;
import dev.millrace.cli.init.InitCommand;
import dev.millrace.cli.migrate.ImportCommand;
import dev.millrace.cli.preview.PreviewCommand;
import dev.millrace.cli.reindex.ReindexCommand;
import dev.millrace.cli.remove.RemoveCommand;
import dev.millrace.cli.run.RunCommand;
import dev.millrace.cli.status.StatusCommand;
import dev.millrace.cli.verify.RepairCommand;
import dev.millrace.cli.verify.VerifyCommand;
import dev.millrace.core.MillraceVersion;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code millrace} command. Each of its commands is listed below, and {@link Subcommand} says how to add one. */
@Command(
        name = "millrace",
        description = "Runs, checks and mends pipelines from MySQL to Elasticsearch.",
        footer = "%nExit status: 0 good, 1 a difference or a finding, 2 an error.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        subcommands = {
            InitCommand.class,
            CheckCommand.class,
            RunCommand.class,
            ApplyCommand.class,
            StatusCommand.class,
            PreviewCommand.class,
            ExplainCommand.class,
            WaitCommand.class,
            DeadLettersCommand.class,
            VerifyCommand.class,
            RepairCommand.class,
            ReindexCommand.class,
            RemoveCommand.class,
            ImportCommand.class,
            CompletionCommand.class,
            HelpCommand.class,
        })
public final class Millrace {
    private static final String CHECKOUT_HELP = "%nIn a checkout:%n"
            + "  demo [--help]   Starts MySQL, Kafka, Connect and Elasticsearch, and syncs a small shop.%n"
            + "  chaos [--help]  Runs writes and faults on a real cluster, and checks the indices.%n"
            + "  bench [--help]  Measures Millrace beside its peers.%n";

    /** Picocli refuses a smaller width. */
    private static final int NARROWEST_HELP = 55;

    private Millrace() {}

    public static void main(String... arguments) {
        System.exit(
                execute(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    /** Runs one command and returns its exit status. */
    public static int execute(PrintWriter out, PrintWriter err, String... arguments) {
        CommandLine command = new CommandLine(new Millrace())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((misuse, given) -> report(misuse, err))
                .setExecutionExceptionHandler((failure, where, parsed) -> report(failure, err));
        command.getCommandSpec().version("millrace " + MillraceVersion.CURRENT);
        if (Boolean.getBoolean("millrace.terminal")) {
            command.setUsageHelpWidth(
                    Math.max(NARROWEST_HELP, Math.min(command.getUsageHelpWidth(), CommandOutput.columns())));
        }
        if (Boolean.getBoolean("millrace.checkout")) {
            command.getCommandSpec().usageMessage().footerHeading(CHECKOUT_HELP);
        }
        try {
            if (arguments.length == 0) {
                command.usage(err);
                return ExitStatus.ERROR;
            }
            return command.execute(arguments);
        } catch (Error fatal) { // The JVM would exit with 1, which means a finding.
            return report(fatal, err);
        } finally {
            out.flush();
            err.flush();
        }
    }

    private static int report(ParameterException misuse, PrintWriter err) {
        String name = misuse.getCommandLine().getCommandSpec().qualifiedName();
        CommandOutput.note(err, "millrace: " + misuse.getMessage() + ". See " + name + " --help.");
        UnmatchedArgumentException.printSuggestions(misuse, err);
        return ExitStatus.ERROR;
    }

    private static int report(Throwable failure, PrintWriter err) {
        CommandOutput.note(err, "millrace: " + CommandException.describe(failure));
        if (System.getenv("MILLRACE_DEBUG") != null) {
            failure.printStackTrace(err);
        }
        return ExitStatus.ERROR;
    }
}
