package dev.millrace.source;

import dev.millrace.core.Version;
import dev.millrace.emit.TrackedRecord;
import dev.millrace.source.offset.Checkpoint;
import dev.millrace.source.offset.Offsets;
import dev.millrace.source.server.Problem;
import dev.millrace.source.stream.StreamSettings;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connect's view of a {@link Capture}. */
public final class MySqlSourceTask extends SourceTask {
    private static final Logger LOG = LoggerFactory.getLogger(MySqlSourceTask.class);
    private static final long FINISHED_POLL_MILLIS = 500;

    private boolean loadsOnly;
    private @Nullable Capture capture;

    @Override
    public String version() {
        return Version.CURRENT;
    }

    @Override
    public void start(Map<String, String> given) {
        SourceSettings settings = SourceSettings.of(given);
        String prefix = settings.emit().topicPrefix();
        Checkpoint stored = stored(prefix, settings.stream());
        loadsOnly = settings.snapshotMode() == SnapshotMode.INITIAL_ONLY;
        if (loadsOnly
                && stored != null
                && stored.isSettled(settings.rereads().request().digest())) {
            LOG.info("All tables are loaded already, and snapshot.mode is initial_only");
            return;
        }
        List<Problem> problems = Preflight.ofStart(settings, stored != null);
        if (!problems.isEmpty()) {
            throw new ConnectException(Problem.report(problems));
        }
        capture = new Capture(given.getOrDefault("name", prefix), settings, stored);
    }

    @Override
    public @Nullable List<SourceRecord> poll() throws InterruptedException {
        if (capture == null) {
            Thread.sleep(FINISHED_POLL_MILLIS);
            return null;
        }
        if (loadsOnly && capture.isSettled()) {
            LOG.info("All tables are loaded, and snapshot.mode is initial_only");
            List<SourceRecord> last = capture.finish();
            stop();
            return last;
        }
        List<SourceRecord> records = capture.poll();
        return records.isEmpty() ? null : records;
    }

    @Override
    public void commitRecord(SourceRecord record, @Nullable RecordMetadata written) {
        ((TrackedRecord) record).acknowledge(written);
    }

    @Override
    public void stop() {
        if (capture != null) {
            capture.close();
            capture = null;
        }
    }

    /** A table or a document that has left the list is forgotten, so it loads again if it returns. */
    private @Nullable Checkpoint stored(String prefix, StreamSettings stream) {
        Map<String, Object> offset = context.offsetStorageReader().offset(Offsets.partition(prefix));
        if (offset == null) {
            return null;
        }
        Checkpoint checkpoint = Offsets.parse(offset);
        return checkpoint.with(checkpoint.tables().only(stream::emits));
    }
}
