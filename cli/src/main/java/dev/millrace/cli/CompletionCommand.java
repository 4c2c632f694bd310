package dev.millrace.cli;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Prints a script that completes commands and options in bash and zsh.",
        footer = "%nTo use it now:  source <(millrace completion)")
final class CompletionCommand implements Runnable {
    @Spec
    private @Nullable CommandSpec command;

    @Override
    public void run() {
        CommandSpec root = Objects.requireNonNull(command).root();
        root.commandLine().getOut().print(AutoComplete.bash(root.name(), root.commandLine()));
    }
}
