package dev.millrace.cli.reindex;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.CommandOutput;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.ConnectorState;
import dev.millrace.cli.pipeline.SinkOffsets;
import dev.millrace.cli.pipeline.Waiting;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import me.tongfei.progressbar.ProgressBar;

/** The steps that build the successor of one index, up to its verification. */
record Reindex(ConnectClient connect, IndexTables tables, ServedIndex served, CommandOutput output) {
    private static final DateTimeFormatter SUFFIX =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Duration LOOK = Duration.ofMillis(500);
    private static final int QUIET_LOOKS = 6;

    /** Creates the new index, and the sink's copy as a stopped connector. */
    RebuildSink create(IndexChanges changes) {
        requireRunning(tables.sink());
        tables.sources().forEach(this::requireRunning);
        String successor = served.name() + "-" + SUFFIX.format(Instant.now());
        var copy = RebuildSink.of(tables.sink(), served.name(), served.current().getKey(), successor, changes.digest());
        served.createSuccessor(successor, changes);
        try {
            connect.createStopped(copy.spec());
        } catch (CommandException e) {
            served.delete(successor);
            throw e;
        }
        return copy;
    }

    /** Starts the copy at the sink's offsets, so that it gets each later change, and each row from the re-read. */
    void begin(RebuildSink created) {
        connect.stop(created.name());
        SinkOffsets.write(
                connect, created.name(), SinkOffsets.read(connect, tables.sink().name()));
        tables.reread(connect);
        connect.put(created.in(RebuildSink.Phase.FILLING).spec());
    }

    /** Restarts the copy if an earlier command has left it stopped or failed. */
    void proceed(RebuildSink copy) {
        if (!served.exists(copy.successor())) {
            throw new CommandException(
                    copy.successor() + " has been deleted, so this reindex can only be rolled back.");
        }
        if (connect.state(copy.name()).error().isPresent()) {
            connect.delete(copy.name());
            connect.put(copy.spec());
        }
        connect.resume(copy.name());
    }

    /** Waits until the new index looks full. This only spares the verification a long list of missing documents. */
    void awaitFilled(RebuildSink copy) {
        long expected = served.count(copy.old());
        try (ProgressBar progress = output.progress("fill", "documents", expected)) {
            long most = -1;
            for (int quiet = 0; quiet < QUIET_LOOKS; ) {
                ConnectorState state = connect.healthyState(copy.name());
                tables.sources().forEach(source -> connect.healthyState(source.name()));
                long filled = served.count(copy.successor());
                progress.stepTo(Math.min(filled, expected));
                if (state.isRunning() && filled >= expected) {
                    return;
                }
                quiet = filled <= most && state.isRunning() && tables.areRead(connect) ? quiet + 1 : 0;
                most = Math.max(most, filled);
                Waiting.pause(LOOK);
            }
        }
    }

    private void requireRunning(ConnectorSpec connector) {
        ConnectorState state = connect.healthyState(connector.name());
        if (state.isSuspended()) {
            throw new CommandException(connector + " is " + state.summary() + ". Resume it first.");
        }
    }
}
