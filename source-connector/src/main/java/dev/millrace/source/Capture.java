package dev.millrace.source;

import dev.millrace.core.MetricsBean;
import dev.millrace.emit.Background;
import dev.millrace.emit.EmitSettings;
import dev.millrace.emit.EmittingTask;
import dev.millrace.source.change.Inbox;
import dev.millrace.source.change.Message;
import dev.millrace.source.change.ReaderNotes;
import dev.millrace.source.merge.Sequencer;
import dev.millrace.source.metrics.SourceMetrics;
import dev.millrace.source.offset.Checkpoint;
import dev.millrace.source.reread.Rereader;
import dev.millrace.source.stream.LogFollower;
import dev.millrace.source.stream.StreamSettings;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run: one thread follows the log, one reads tables, and the task's own thread merges what they find. */
final class Capture implements EmittingTask.Run {
    private static final Logger LOG = LoggerFactory.getLogger(Capture.class);
    private static final long IDLE_WAIT_MILLIS = 200;
    private static final long BUSY_WAIT_MILLIS = 10;
    private static final long FULL_WAIT_MILLIS = 1;

    private final int batchRecords;
    private final Inbox inbox;
    private final Sequencer sequencer;
    private final EmitSettings emit;
    private final MetricsBean bean;
    private final List<Background> threads;
    private @Nullable RuntimeException failure;

    Capture(String connector, SourceSettings settings, @Nullable Checkpoint stored) {
        batchRecords = settings.batchRecords();
        inbox = new Inbox(settings.inboxBytes());
        StreamSettings stream = settings.stream();
        ReaderNotes notes = new ReaderNotes();
        LogFollower follower = new LogFollower(
                stream,
                inbox,
                notes,
                stored == null ? null : stored.position(),
                stored == null ? Map.of() : stored.tables().fingerprints());
        Rereader rereader = new Rereader(stream.endpoint(), stream.shaping(), inbox, notes);
        SourceMetrics metrics = new SourceMetrics(follower::contactMillis);
        sequencer = new Sequencer(
                settings.emit(),
                settings.rereads(),
                stored,
                rereader::submit,
                metrics,
                () -> System.nanoTime() / 1_000_000);
        emit = settings.emit();
        bean = new MetricsBean("mysql-source", connector, 0, metrics);
        threads = List.of(
                new Background("millrace-binlog-" + connector, follower::run, follower::abort, inbox::fail),
                new Background("millrace-reread-" + connector, rereader::run, rereader::abort, inbox::fail));
    }

    @Override
    public EmitSettings settings() {
        return emit;
    }

    @Override
    public List<SourceRecord> poll() throws InterruptedException {
        if (failure != null) {
            throw failure;
        }
        long wait = sequencer.isIdle() ? IDLE_WAIT_MILLIS : BUSY_WAIT_MILLIS;
        while (sequencer.hasRoom() && sequencer.recordsAtHand() < batchRecords) {
            Message message = inbox.take(wait);
            if (message == null) {
                break;
            } else if (message instanceof Message.Failed failed) {
                failure = failed.cause(); // What came before it still goes out.
                break;
            }
            sequencer.accept(message);
            wait = 0;
        }
        List<SourceRecord> records = sequencer.drain();
        if (records.isEmpty() && !sequencer.hasRoom()) {
            Thread.sleep(FULL_WAIT_MILLIS);
        }
        return records;
    }

    boolean isSettled() {
        return sequencer.isSettled();
    }

    List<SourceRecord> finish() {
        return sequencer.finish();
    }

    @Override
    public void close() {
        threads.forEach(Background::close);
        bean.close();
        sequencer.rowsPerhapsTooLarge().forEach(LOG::warn);
    }
}
