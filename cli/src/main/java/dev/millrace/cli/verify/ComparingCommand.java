package dev.millrace.cli.verify;

import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.preview.PipelineOptions;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that verify and repair share. */
abstract class ComparingCommand extends Subcommand {
    @Mixin
    VerifyOptions options = new VerifyOptions();

    @Mixin
    private PipelineOptions pipeline = new PipelineOptions();

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "List at most N differences, or all for 0. Default: 1000.")
    private long limit = 1000;

    long limit() {
        return limit > 0 ? limit : Long.MAX_VALUE;
    }

    Pipeline openPipeline() {
        return pipeline.find();
    }
}
