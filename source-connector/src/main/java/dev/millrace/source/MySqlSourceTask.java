package dev.millrace.source;

import dev.millrace.source.BinlogSourceSettings.SnapshotMode;
import dev.millrace.source.binlog.merge.BinlogCheckpoint;
import dev.millrace.source.binlog.merge.BinlogOffsets;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.EmittingTask;
import dev.millrace.source.mysql.connection.ServerProblem;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks the settings and the stored offset, and starts a {@link BinlogRun}. */
public final class MySqlSourceTask extends EmittingTask {
    private static final Logger LOG = LoggerFactory.getLogger(MySqlSourceTask.class);
    private static final long FINISHED_POLL_MILLIS = 500;

    @Override
    protected Run begin(Map<String, String> given, OffsetStorageReader offsets) {
        BinlogSourceSettings settings = BinlogSourceSettings.of(given);
        BinlogCheckpoint stored = stored(settings, offsets);
        boolean loadsOnly = settings.snapshotMode() == SnapshotMode.INITIAL_ONLY;
        if (loadsOnly
                && stored != null
                && stored.isSettled(settings.rereads().request().digest())) {
            LOG.info("All tables are loaded already, and snapshot.mode is initial_only");
            return new InitialLoad(settings.emit(), null);
        }
        List<ServerProblem> problems = BinlogPreflight.ofStart(settings, stored != null);
        if (!problems.isEmpty()) {
            throw new ConnectException(ServerProblem.report(problems));
        }
        BinlogRun run = new BinlogRun(
                given.getOrDefault("name", settings.emit().topicPrefix()), settings, stored, producerConnection());
        return loadsOnly ? new InitialLoad(settings.emit(), run) : run;
    }

    /** A table or a document that has left the list is forgotten, so it loads again if it returns. */
    private static @Nullable BinlogCheckpoint stored(BinlogSourceSettings settings, OffsetStorageReader offsets) {
        Map<String, Object> offset =
                offsets.offset(BinlogOffsets.partition(settings.emit().topicPrefix()));
        if (offset == null) {
            return null;
        }
        BinlogCheckpoint checkpoint = BinlogOffsets.parse(offset);
        return checkpoint.with(checkpoint.tables().only(settings.stream()::emits));
    }

    /** Wraps a run for {@code snapshot.mode=initial_only}, and ends it once all tables are loaded. */
    private static final class InitialLoad implements Run {
        private final EmitSettings settings;
        private @Nullable BinlogRun run;

        InitialLoad(EmitSettings settings, @Nullable BinlogRun run) {
            this.settings = settings;
            this.run = run;
        }

        @Override
        public EmitSettings settings() {
            return settings;
        }

        @Override
        public List<SourceRecord> poll(int mostChanges) throws InterruptedException {
            if (run == null) {
                Thread.sleep(FINISHED_POLL_MILLIS);
                return List.of();
            }
            if (!run.isSettled()) {
                return run.poll(mostChanges);
            }
            LOG.info("All tables are loaded, and snapshot.mode is initial_only");
            List<SourceRecord> last = run.finish();
            close();
            return last;
        }

        @Override
        public void close() {
            if (run != null) {
                run.close();
                run = null;
            }
        }
    }
}
