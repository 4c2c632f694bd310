package dev.millrace.cli.verify;

import picocli.CommandLine.Option;

/** A mixin for how many differences are printed. */
public final class LimitOption {
    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "List at most N differences, or all for 0. Default: 1000.")
    private long limit = 1000;

    public long limit() {
        return limit > 0 ? limit : Long.MAX_VALUE;
    }
}
