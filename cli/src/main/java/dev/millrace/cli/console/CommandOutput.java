package dev.millrace.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.POJONode;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
    private static final int USUAL_COLUMNS = 80;

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(names = "--json", description = "Print each result as one line of JSON.")
    private boolean json;

    /** Whether a person is watching, so that lines may be redrawn. The launch script sets the property. */
    public boolean isTerminal() {
        return !json && Boolean.getBoolean("millrace.terminal");
    }

    /** Whether results go to a terminal too, and not to a pipe or a file. */
    public boolean showsResults() {
        return !json && Boolean.getBoolean("millrace.terminal.out");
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

    /** The same for text that is laid out for the terminal's width. */
    public void layOut(Object value, Consumer<TextLayout> text) {
        result(value, out -> text.accept(new TextLayout(out, showsResults() ? columns() : TextLayout.UNLIMITED)));
    }

    /** Prints a line of progress on standard error. */
    public void note(String line) {
        note(commandLine().getErr(), line);
    }

    /** The same outside a command. Only a terminal gets it broken between words. */
    public static void note(PrintWriter err, String line) {
        if (Boolean.getBoolean("millrace.terminal")) {
            new TextLayout(err, columns()).advice("", line);
        } else {
            err.println(line);
        }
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

    /** Java cannot ask the terminal itself. It is asked each time, since a window may be resized under --watch. */
    public static int columns() {
        try {
            Process stty = new ProcessBuilder("stty", "size")
                    .redirectInput(new File("/dev/tty"))
                    .start();
            Matcher size = Pattern.compile("\\d+ ([1-9]\\d{1,3})\\s*")
                    .matcher(new String(stty.getInputStream().readAllBytes(), UTF_8));
            return size.matches() ? Integer.parseInt(size.group(1)) : USUAL_COLUMNS;
        } catch (IOException e) {
            return USUAL_COLUMNS;
        }
    }

    private CommandLine commandLine() {
        return Objects.requireNonNull(command).commandLine();
    }
}
