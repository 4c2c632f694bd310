package dev.millrace.cli.console;

import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar with rate and time left, on standard error. Any thread may move it. */
public final class ConsoleProgress implements AutoCloseable {
    private final @Nullable ProgressBar bar;

    private ConsoleProgress(@Nullable ProgressBar bar) {
        this.bar = bar;
    }

    public static ConsoleProgress silent() {
        return new ConsoleProgress(null);
    }

    static ConsoleProgress shown(String task, String unit, long total) {
        return new ConsoleProgress(new ProgressBarBuilder()
                .setTaskName(task)
                .setUnit(" " + unit, 1)
                .setInitialMax(total)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(250)
                .showSpeed()
                .clearDisplayOnFinish()
                .build());
    }

    public void advance(long units) {
        if (bar != null) {
            bar.stepBy(units);
        }
    }

    public void moveTo(long done) {
        if (bar != null) {
            bar.stepTo(done);
        }
    }

    public void expect(long total) {
        if (bar != null) {
            bar.maxHint(total);
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
        }
    }
}
