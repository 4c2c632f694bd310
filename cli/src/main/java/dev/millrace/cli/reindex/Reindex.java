package dev.millrace.cli.reindex;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.CommandOutput;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.ConnectorState;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.SinkOffsets;
import dev.millrace.cli.pipeline.Waiting;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import me.tongfei.progressbar.ProgressBar;

/** The steps that build the successor of one index, up to its verification. */
record Reindex(
        Pipeline pipeline, ConnectClient connect, IndexTables contents, ServedIndex served, CommandOutput output) {
    private static final DateTimeFormatter SUFFIX =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Duration LOOK = Duration.ofMillis(500);
    private static final int QUIET_LOOKS = 6;

    /** Creates the new index, and the builder as a stopped connector. */
    RebuildSink create(IndexChanges blueprint) {
        requireRunning(pipeline.sink());
        contents.sources().forEach(this::requireRunning);
        String successor = served.name() + "-" + SUFFIX.format(Instant.now());
        RebuildSink builder = RebuildSink.of(
                pipeline.sink(), served.name(), served.current().getKey(), successor, blueprint.digest());
        served.createSuccessor(successor, blueprint);
        try {
            connect.createStopped(builder.definition());
        } catch (CommandException e) {
            served.delete(successor);
            throw e;
        }
        return builder;
    }

    /** The builder starts where the sink is, so it gets each later change, and each row from the re-read. */
    void begin(RebuildSink created) {
        connect.stop(created.name());
        SinkOffsets.write(
                connect,
                created.name(),
                SinkOffsets.read(connect, pipeline.sink().name()));
        contents.reread(connect);
        connect.put(created.in(RebuildSink.Phase.FILLING).definition());
    }

    /** Sets going what an earlier run has left stopped or failed. */
    void proceed(RebuildSink builder) {
        if (!served.exists(builder.successor())) {
            throw new CommandException(
                    builder.successor() + " has been deleted, so this reindex can only be rolled back.");
        }
        if (connect.state(builder.name()).error().isPresent()) {
            connect.delete(builder.name());
            connect.put(builder.definition());
        }
        connect.resume(builder.name());
    }

    /** Waits until the new index looks full. This only spares the verification a long list of missing documents. */
    void awaitFilled(RebuildSink builder) {
        long expected = served.count(builder.old());
        try (ProgressBar progress = output.progress("fill", "documents", expected)) {
            long most = -1;
            for (int quiet = 0; quiet < QUIET_LOOKS; ) {
                ConnectorState state = connect.healthyState(builder.name());
                contents.sources().forEach(source -> connect.healthyState(source.name()));
                long filled = served.count(builder.successor());
                progress.stepTo(Math.min(filled, expected));
                if (state.isRunning() && filled >= expected) {
                    return;
                }
                quiet = filled <= most && state.isRunning() && contents.areRead(connect) ? quiet + 1 : 0;
                most = Math.max(most, filled);
                Waiting.pause(LOOK);
            }
        }
    }

    /** The pipeline that ends in the new index. */
    Pipeline into(RebuildSink builder) {
        return new Pipeline(builder.definition(), contents.sources(), Optional.of(connect));
    }

    void requireNoOthers() {
        long others = served.countOthers(contents.origins());
        if (others > 0) {
            throw new CommandException(
                    served.name() + " holds " + others + " documents that did not come from " + contents.origins()
                            + ", and the new index would lack them. Give --drop-others to go on without them.");
        }
    }

    private void requireRunning(ConnectorSpec connector) {
        ConnectorState state = connect.healthyState(connector.name());
        if (state.isHeld()) {
            throw new CommandException(connector + " is " + state.summary() + ". Resume it first.");
        }
    }
}
