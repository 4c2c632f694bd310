package dev.millrace.cli.status;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.TextLayout;
import dev.millrace.cli.deadletters.DeadLetters;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.source.api.SourceProgress;
import dev.millrace.source.api.SourceReader;
import dev.millrace.source.api.TableRows;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Finds how far a source is, from its committed offsets and its database. */
record SourceCheck(ConnectClient connect, StatusOptions options) {
    /** Returns false if its MySQL server could not be asked. */
    boolean check(ConnectorSpec source, ConnectorStatus status) {
        if (DeadLetters.dropsFailedRecords(source)) {
            status.unchecked.add(
                    "Changes that have failed, since it drops them. Remove errors.tolerance, or run millrace verify.");
        }
        try {
            SourceProgress offsets = connect.progress(source);
            status.problems.addAll(offsets.troubles());
            status.load = load(offsets, 0);
            if (source.kind() == ConnectorKind.SEARCH_SOURCE) {
                status.unchecked.add("Its cluster, and whether its copies are right.");
                return true;
            }
            try (SourceReader reader = source.openReader()) {
                addLag(source, reader, offsets, status);
                if (offsets.pendingCount() > 0) {
                    reader.limitLockWaits();
                    status.load = load(
                            offsets,
                            reader.tables().stream()
                                    .filter(offsets::isPending)
                                    .mapToLong(TableRows::estimatedRows)
                                    .sum());
                }
            }
            return true;
        } catch (RuntimeException e) {
            new Outages(connect).note(source, CommandException.describe(e), status);
            return false;
        }
    }

    private void addLag(ConnectorSpec source, SourceReader reader, SourceProgress offsets, ConnectorStatus status) {
        if (source.polls() || offsets.tableCount() == 0 || !SourceProgress.followsChanges(source::text)) {
            return;
        }
        Long bytes = reader.binlogLag(offsets).orElse(null);
        if (bytes == null) {
            status.problems.add(
                    "MySQL does not have the binlog at its offset. If it can run, it reads its tables again by itself."
                            + " If this lasts, see the worker's log.");
            return;
        }
        Duration delay = bytes == 0 ? Duration.ZERO : reader.binlogDelay(offsets);
        status.lag = new ConnectorStatus.Lag(bytes, ConnectorStatus.Unit.BYTES, delay.toSeconds());
        if (delay.compareTo(options.maxLag) > 0) {
            status.problems.add(
                    "It is " + TextLayout.time(delay.toSeconds()) + " behind MySQL, which is more than --max-lag."
                            + " If that only grows, see the worker's log, and restart its task.");
        }
    }

    private static ConnectorStatus.@Nullable Load load(SourceProgress offsets, long estimate) {
        return offsets.tableCount() == 0
                ? null
                : new ConnectorStatus.Load(
                        offsets.tableCount(),
                        offsets.pendingCount(),
                        offsets.rowsRead(),
                        Math.max(offsets.rowsRead(), estimate));
    }
}
