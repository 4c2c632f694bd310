package dev.millrace.cli.verify;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.CommandOutput;
import dev.millrace.cli.console.DurationConverter;
import dev.millrace.cli.pipeline.KafkaOptions;
import dev.millrace.cli.preview.TableOptions;
import dev.millrace.cli.preview.WorkerOptions;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.search.SearchRetrier;
import dev.millrace.core.Throttle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A mixin with the options of a verification, which verify, repair and reindex share. */
public final class VerifyOptions {

    @Mixin
    private TableOptions tables = new TableOptions();

    @Option(names = "--rate", paramLabel = "N", description = "Read at most N rows, and N documents, a second.")
    private int rate;

    @Option(
            names = "--ignore-field",
            paramLabel = "NAME",
            split = ",",
            description = "Leave this field out of the comparison. Dots lead into objects.")
    private List<String> ignored = new ArrayList<>();

    @Option(names = "--allow-foreign", description = "Other programs' documents are no finding.")
    private boolean allowsForeign;

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "How long the pipeline may show no progress, or the search cluster be unwell. Default: 2m.")
    private Duration patience = Duration.ofMinutes(2);

    @Option(
            names = "--settle",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "After this much quiet, an idle sink counts as having caught up. Default: 3s.")
    private Duration settle = PipelineWatch.USUAL_SETTLE;

    @Mixin
    private WorkerOptions worker = new WorkerOptions();

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    /** A rebuilt index takes other programs' documents along. */
    public void allowForeign() {
        allowsForeign = true;
    }

    public Duration patience() {
        return patience;
    }

    public SearchRetrier retrier(CommandOutput output) {
        return new SearchRetrier(patience, output::note);
    }

    Duration settle() {
        return settle;
    }

    boolean allowsForeign() {
        return allowsForeign;
    }

    List<String> ignoredFields() {
        return ignored.stream().map(String::strip).toList();
    }

    public boolean coversAllTables() {
        return tables.coversAll();
    }

    public Throttle newThrottle() {
        if (rate < 0) {
            throw new CommandException("--rate is negative. Give rows a second, or 0 for no limit.");
        }
        return new Throttle(rate);
    }

    public WorkerSetup worker() {
        return worker.setup();
    }

    KafkaOptions kafka() {
        return kafka;
    }

    TableOptions tables() {
        return tables;
    }
}
