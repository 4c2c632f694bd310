package dev.millrace.cli.console;

import com.fasterxml.jackson.databind.node.POJONode;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.function.Consumer;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A mixin for what a command prints: results on standard output, and all else on standard error. */
public final class CommandOutput {
    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(names = "--json", description = "Print each result as one line of JSON.")
    private boolean json;

    /** Whether a person is watching, so that lines may be redrawn. The launch script sets the property. */
    public boolean isTerminal() {
        return !json && Boolean.getBoolean("millrace.terminal");
    }

    /** Prints {@code value}, which is anything that Jackson writes, under {@code --json}, and otherwise the text. */
    public void result(Object value, Consumer<PrintWriter> text) {
        PrintWriter out = commandLine().getOut();
        if (json) {
            out.println(new POJONode(value));
        } else {
            text.accept(out);
        }
        out.flush();
    }

    /** Prints a line of progress on standard error. */
    public void note(String line) {
        PrintWriter err = commandLine().getErr();
        err.println(line);
        err.flush();
    }

    /** Returns a bar for {@code total} units, or for an unknown number if that is negative. Only a terminal shows it. */
    public ProgressBar progress(String task, String unit, long total) {
        ProgressBarBuilder bar = new ProgressBarBuilder()
                .setTaskName(task)
                .setUnit(" " + unit, 1)
                .setInitialMax(total)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(250)
                .showSpeed()
                .clearDisplayOnFinish();
        if (!isTerminal()) {
            bar.setConsumer(new DelegatingProgressBarConsumer(line -> {}, 80));
        }
        return bar.build();
    }

    private CommandLine commandLine() {
        return Objects.requireNonNull(command).commandLine();
    }
}
