package dev.millrace.cli.status;

import dev.millrace.cli.console.DurationConverter;
import dev.millrace.cli.pipeline.KafkaOptions;
import dev.millrace.cli.preview.WorkerOptions;
import java.time.Duration;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A mixin with what the checks of {@code millrace status} take from the user. */
final class StatusOptions {
    @Mixin
    KafkaOptions kafka = new KafkaOptions();

    @Mixin
    WorkerOptions worker = new WorkerOptions();

    @Option(
            names = "--max-lag",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "More lag than this is a problem. Default: 5m.")
    Duration maxLag = Duration.ofMinutes(5);

    @Option(names = "--no-sample", description = "Compare no rows with their documents.")
    boolean skipsSample;
}
