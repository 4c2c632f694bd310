package dev.millrace.cli.verify;

import dev.millrace.cli.console.Failure;
import dev.millrace.cli.console.Output;
import dev.millrace.cli.console.Progress;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.PipelineOptions;
import dev.millrace.cli.pipeline.Waiting;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "verify", description = "Compares every row with its document, and lists the differences.")
public final class VerifyCommand implements Callable<Integer> {
    @Mixin
    private PipelineOptions where = new PipelineOptions();

    @Mixin
    private Criteria criteria = new Criteria();

    @Mixin
    private Listing listing = new Listing();

    @Mixin
    private Output output = new Output();

    @Option(
            names = "--every",
            paramLabel = "TIME",
            converter = Durations.class,
            description = "Keep running, with this rest between two runs, and publish the drift.")
    private @Nullable Duration rest;

    @Option(
            names = "--metrics",
            paramLabel = "[HOST:]PORT",
            description = "With --every, where Prometheus finds /metrics. Default: 9464, on loopback.")
    private @Nullable String metricsAddress;

    @Override
    public Integer call() {
        if (rest != null) {
            return keepVerifying(rest);
        } else if (metricsAddress != null) {
            throw new Failure("--metrics needs --every, as in --every 15m.");
        }
        return verify(summary -> {});
    }

    /** Only a first run that fails ends it, since that is most likely a mistake in the arguments. */
    private int keepVerifying(Duration rest) {
        try (DriftMetrics metrics = new DriftMetrics(metricsAddress == null ? "9464" : metricsAddress)) {
            output.note("Metrics are at " + metrics.url());
            verify(metrics::publish);
            while (true) {
                Waiting.pause(rest);
                try {
                    verify(metrics::publish);
                } catch (RuntimeException e) {
                    metrics.publishFailure();
                    output.note("millrace: " + Failure.describe(e));
                }
            }
        }
    }

    /** The settings are read anew each time. */
    private int verify(Consumer<Summary> observer) {
        try (Pipeline pipeline = where.open();
                Verification verification = new Verification(pipeline, criteria, output);
                Report report = run(verification, output)) {
            output.result(report.json(listing.limit()), out -> report.print(out, listing.limit()));
            observer.accept(report.summary());
            return report.status();
        }
    }

    /** With a progress bar, which is gone before anything is printed. */
    public static Report run(Verification verification, Output output) {
        try (Progress progress = output.progress("verify", "rows", -1)) {
            return verification.run(progress);
        }
    }
}
