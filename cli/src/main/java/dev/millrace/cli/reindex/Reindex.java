package dev.millrace.cli.reindex;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.CommandOutput;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.ConnectorState;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.sink.api.RequestedRebuild;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import me.tongfei.progressbar.ProgressBar;

/** The steps that take the sink's rebuild of one index from the request to the swap. */
record Reindex(
        ConnectClient connect,
        IndexTables tables,
        IndexClient indices,
        RequestedRebuild rebuild,
        CommandOutput output) {
    private static final Duration LOOK = Duration.ofMillis(500);

    Reindex(ConnectClient connect, IndexTables tables, IndexClient indices, CommandOutput output) {
        this(connect, tables, indices, indices.rebuild(tables.index()), output);
    }

    /** The rebuild that an earlier run of the command has left. */
    Optional<RequestedRebuild.State> unfinished() {
        return ask(rebuild::state).filter(state -> state.digest() != null);
    }

    void requireRunning() {
        for (ConnectorSpec connector : connectors()) {
            ConnectorState state = connect.healthyState(connector.name());
            if (state.isSuspended()) {
                throw new CommandException(connector + " is " + state.summary() + ". Resume it first.");
            }
        }
    }

    /** Whether documents are left to renew, and no source is sending them. */
    boolean needsPass() {
        return ask(rebuild::remaining) > 0 && tables.areRead(connect);
    }

    /** The sink's tasks are restarted first, since they would notice the new index only after some of the rows. */
    void startPass() {
        connect.restartTasks(tables.sink().name());
        tables.reread(connect);
    }

    void awaitPass(Duration patience) {
        long all = ask(rebuild::remaining);
        try (ProgressBar progress = output.progress("fill", "documents", all)) {
            long progressAt = System.nanoTime();
            for (long left = all; left > 0; ) {
                Waiting.pause(LOOK);
                connectors().forEach(connector -> connect.healthyState(connector.name()));
                long now = ask(rebuild::remaining);
                progress.stepTo(Math.max(0, all - now));
                if (now < left || !tables.areRead(connect)) {
                    progressAt = System.nanoTime();
                } else if (Waiting.since(progressAt).compareTo(patience) > 0) {
                    throw new CommandException("The pass has not renewed " + now + " documents of " + tables.index()
                            + ". See millrace status, or raise --wait.");
                }
                left = now;
            }
        }
        ask(() -> {
            rebuild.catchUp();
            return "";
        });
    }

    void swap(Duration patience) {
        long began = System.nanoTime();
        for (String obstacle = ask(rebuild::swap); !obstacle.isEmpty(); obstacle = ask(rebuild::swap)) {
            if (Waiting.since(began).compareTo(patience) > 0) {
                throw new CommandException(obstacle);
            }
            Waiting.pause(LOOK);
        }
    }

    <T> T ask(Supplier<T> request) {
        return indices.retrier().retry(request);
    }

    private List<ConnectorSpec> connectors() {
        return Stream.concat(Stream.of(tables.sink()), tables.sources().stream())
                .toList();
    }
}
