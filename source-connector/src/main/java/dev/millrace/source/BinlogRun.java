package dev.millrace.source;

import dev.millrace.core.MetricsBean;
import dev.millrace.source.binlog.change.ReaderFindings;
import dev.millrace.source.binlog.change.TaskInbox;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.binlog.merge.BinlogCheckpoint;
import dev.millrace.source.binlog.merge.BinlogMetrics;
import dev.millrace.source.binlog.merge.ChangeSequencer;
import dev.millrace.source.binlog.merge.RereadRequest;
import dev.millrace.source.binlog.merge.StoredTableStates;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.binlog.reread.Rereader;
import dev.millrace.source.binlog.stream.BinlogReader;
import dev.millrace.source.binlog.stream.KnownTables;
import dev.millrace.source.binlog.stream.StreamSettings;
import dev.millrace.source.emit.PassPacer;
import dev.millrace.source.emit.RecordEmitter;
import dev.millrace.source.emit.SinkWatcher;
import dev.millrace.source.emit.SourceRun;
import dev.millrace.source.emit.SourceTerms;
import dev.millrace.source.emit.TaskThread;
import dev.millrace.source.mysql.table.HiddenColumnGuard;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of the task. One thread reads the binlog, one re-reads tables, and the task's thread merges the two. */
final class BinlogRun extends SourceRun {
    private static final Logger LOG = LoggerFactory.getLogger(BinlogRun.class);

    private final TaskInbox inbox;
    private final ChangeSequencer sequencer;
    private final MetricsBean bean;
    private final List<TaskThread> threads;
    private @Nullable RuntimeException failure;

    BinlogRun(
            String connector,
            BinlogSourceSettings settings,
            @Nullable BinlogCheckpoint stored,
            Map<String, Object> kafka) {
        super(new RecordEmitter(SourceTerms.MYSQL, settings.emit()), settings.batchRecords());
        inbox = new TaskInbox(settings.inboxBytes());
        StreamSettings stream = settings.stream();
        HiddenColumnGuard guard = stream.columns().guard();
        guard.start(
                id -> stream.emits(id) || stream.documents().showsAllColumnsOf(id),
                stored == null ? "" : stored.hiddenColumns());
        ReaderFindings findings = new ReaderFindings();
        RereadRequest request = settings.rereads().request();
        boolean isNewRequest = stored != null && !stored.request().equals(request.digest());
        KnownTables known = new KnownTables(
                stored == null ? StoredTableStates.NONE : stored.tables(),
                table -> isNewRequest && request.asksForAllOf(table));
        BinlogPosition position = stored == null ? null : stored.position();
        BinlogReader reader = new BinlogReader(stream, inbox, findings, position, known);
        Rereader rereader = new Rereader(
                stream.endpoint(), stream.columns(), settings.readThreads(), settings.selectRows(), inbox, findings);
        BinlogMetrics metrics = new BinlogMetrics(reader::contactMillis);
        LongSupplier steadyMillis = () -> System.nanoTime() / 1_000_000;
        PassPacer pacer = new PassPacer(settings.passLagMillis(), steadyMillis);
        sequencer = new ChangeSequencer(
                emitter, settings.rereads(), pacer, stored, rereader::submit, metrics, guard::stored, steadyMillis);

        bean = new MetricsBean("mysql-source", connector, 0, metrics);
        threads = List.of(
                SinkWatcher.start(connector, pacer, kafka, inbox::fail),
                new TaskThread("millrace-binlog-" + connector, reader::run, reader::abort, inbox::fail),
                new TaskThread("millrace-reread-" + connector, rereader::run, rereader::abort, inbox::fail));
    }

    @Override
    protected boolean admit(long waitMillis) throws InterruptedException {
        TaskMessage message = inbox.take(waitMillis);
        if (message instanceof TaskMessage.Failed failed) {
            failure = failed.cause();
            sequencer.finish(); // The last checkpoint may tell the next task to read all tables again.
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
        threads.forEach(TaskThread::close);
        bean.close();
        emitter.rowsPerhapsTooLarge().forEach(LOG::warn);
    }
}
