package dev.millrace.cli.verify;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.DurationConverter;
import dev.millrace.cli.pipeline.Waiting;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "verify", description = "Compares every row with its document, and lists the differences.")
public final class VerifyCommand extends ComparingCommand {

    @Option(
            names = "--every",
            paramLabel = "TIME",
            converter = DurationConverter.class,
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
            throw new CommandException("--metrics needs --every, as in --every 15m.");
        }
        return verify(summary -> {});
    }

    /** Verifies until interrupted. Only a failure of the first run ends it, which is most likely a wrong argument. */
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
                    output.note("millrace: " + CommandException.describe(e));
                }
            }
        }
    }

    /** Verifies once, with the connectors' settings as they are now. */
    private int verify(Consumer<VerifySummary> observer) {
        try (Verification verification = new Verification(openPipeline(), options, output);
                VerifyReport report = verification.run()) {
            output.result(report.json(limit()), out -> report.print(out, limit()));
            observer.accept(report.summary());
            return report.status();
        }
    }
}
