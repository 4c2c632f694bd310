package dev.millrace.source;

import dev.millrace.core.MetricsBean;
import dev.millrace.source.binlog.change.Inbox;
import dev.millrace.source.binlog.change.Message;
import dev.millrace.source.binlog.change.ReaderNotes;
import dev.millrace.source.binlog.merge.RereadRequest;
import dev.millrace.source.binlog.merge.Sequencer;
import dev.millrace.source.binlog.metrics.SourceMetrics;
import dev.millrace.source.binlog.offset.Checkpoint;
import dev.millrace.source.binlog.offset.SavedTables;
import dev.millrace.source.binlog.reread.Rereader;
import dev.millrace.source.binlog.stream.KnownTables;
import dev.millrace.source.binlog.stream.LogFollower;
import dev.millrace.source.binlog.stream.StreamSettings;
import dev.millrace.source.emit.Background;
import dev.millrace.source.emit.Emitter;
import dev.millrace.source.emit.Pump;
import dev.millrace.source.emit.Terms;
import dev.millrace.source.mysql.table.HiddenColumnGuard;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run: one thread follows the log, one reads tables, and the task's own thread merges what they find. */
final class Capture extends Pump {
    private static final Logger LOG = LoggerFactory.getLogger(Capture.class);

    private final Inbox inbox;
    private final Sequencer sequencer;
    private final MetricsBean bean;
    private final List<Background> threads;
    private @Nullable RuntimeException failure;

    Capture(String connector, SourceSettings settings, @Nullable Checkpoint stored) {
        super(new Emitter(Terms.MYSQL, settings.emit()), settings.batchRecords());
        inbox = new Inbox(settings.inboxBytes());
        StreamSettings stream = settings.stream();
        HiddenColumnGuard guard = stream.shaping().guard();
        guard.start(
                id -> stream.emits(id) || stream.documents().stream().anyMatch(one -> one.showsAllColumnsOf(id)),
                stored == null ? "" : stored.hiddenColumns());
        ReaderNotes notes = new ReaderNotes();
        RereadRequest request = settings.rereads().request();
        boolean isNewRequest = stored != null && !stored.request().equals(request.digest());
        LogFollower follower = new LogFollower(
                stream,
                inbox,
                notes,
                stored == null ? null : stored.position(),
                KnownTables.of(
                        stored == null ? SavedTables.NONE : stored.tables(),
                        table -> isNewRequest && request.tables().matches(table.toString())));
        Rereader rereader = new Rereader(stream.endpoint(), stream.shaping(), inbox, notes);
        SourceMetrics metrics = new SourceMetrics(follower::contactMillis);
        sequencer = new Sequencer(
                emitter, settings.rereads(), stored, rereader::submit, metrics, () -> System.nanoTime() / 1_000_000);
        sequencer.storeHiddenColumns(guard::stored);
        bean = new MetricsBean("mysql-source", connector, 0, metrics);
        threads = List.of(
                new Background("millrace-binlog-" + connector, follower::run, follower::abort, inbox::fail),
                new Background("millrace-reread-" + connector, rereader::run, rereader::abort, inbox::fail));
    }

    @Override
    protected boolean admit(long waitMillis) throws InterruptedException {
        Message message = inbox.take(waitMillis);
        if (message instanceof Message.Failed failed) {
            failure = failed.cause();
            sequencer.finish(); // The last checkpoint may say what the next task has to make up for.
        } else if (message != null) {
            sequencer.accept(message);
        }
        return message != null && failure == null;
    }

    @Override
    protected void advance() {
        sequencer.advance();
    }

    @Override
    protected boolean isIdle() {
        return sequencer.isIdle();
    }

    @Override
    protected @Nullable RuntimeException failure() {
        return failure;
    }

    /** The first checkpoint is taken before any change is read. */
    @Override
    public Map<Map<String, ?>, Map<String, ?>> firstOffsets() {
        return emitter.firstOffsets();
    }

    boolean isSettled() {
        return sequencer.isSettled();
    }

    List<SourceRecord> finish() {
        sequencer.finish();
        return emitter.takeAll();
    }

    @Override
    public void close() {
        threads.forEach(Background::close);
        bean.close();
        emitter.rowsPerhapsTooLarge().forEach(LOG::warn);
    }
}
