package dev.millrace.cli.preview;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** A mixin that narrows a command to some of a pipeline's tables. */
public final class TableOptions {
    @Option(
            names = "--table",
            paramLabel = "NAME",
            split = ",",
            description = "Only this table or document: table, db.table or prefix.db.table.")
    private List<String> names = new ArrayList<>();

    /** Whether the user has named no table. */
    public boolean coversAll() {
        return names.isEmpty();
    }

    public List<PipelineTable> chooseIn(OpenPipeline open) {
        return open.choose(names);
    }
}
