package dev.millrace.cli.console;

import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/**
 * One of the {@code millrace} commands. To add one, extend this class in a package of its own, annotate it with picocli's
 * {@code @Command}, and list it in {@code Millrace}. {@code ApplyCommand} is a short example.
 *
 * <p>{@code call} prints through {@link #output}, and returns an {@link ExitStatus} or throws a {@link CommandException}.
 */
public abstract class Subcommand implements Callable<Integer> {
    @Mixin
    protected CommandOutput output = new CommandOutput();
}
