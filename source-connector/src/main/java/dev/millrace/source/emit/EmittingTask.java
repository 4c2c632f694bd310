package dev.millrace.source.emit;

import dev.millrace.core.MillraceVersion;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The task of every source. It hands the records of a run to Connect, and begins a new run after a {@link StallFence
 * stall}.
 */
public abstract class EmittingTask extends SourceTask {
    private static final Logger LOG = LoggerFactory.getLogger(EmittingTask.class);
    private static final long REST_MILLIS = 200;
    private static final int CHANGES_PER_POLL = 1_024;

    private final LongSupplier nanos;
    private final Function<SourceTaskContext, SourceWorker> findWorker;
    private Map<String, String> settings = Map.of();
    private Map<String, Object> producerConnection = Map.of();
    private CleanupPolicies policies = new CleanupPolicies(Map.of());
    private SignalFormat signals = new SignalFormat(policies::uncompactedAmong);
    private int changesPerPoll;
    private @Nullable Run run;
    private volatile @Nullable StallFence fence;

    /** One start of a source: records from some offsets on, numbered above those of all earlier runs. */
    public interface Run extends AutoCloseable {
        EmitSettings settings();

        List<SourceRecord> poll(int mostChanges) throws InterruptedException;

        /**
         * For each source partition, an offset from which another run would send all that this one has read. A run that
         * begins by reading everything needs none.
         */
        default Map<Map<String, ?>, Map<String, ?>> firstOffsets() {
            return Map.of();
        }

        @Override
        void close();
    }

    protected EmittingTask() {
        this(System::nanoTime, SourceWorker::of);
    }

    EmittingTask(LongSupplier nanos, Function<SourceTaskContext, SourceWorker> findWorker) {
        this.nanos = nanos;
        this.findWorker = findWorker;
    }

    protected abstract Run begin(Map<String, String> settings, OffsetStorageReader offsets);

    /** The address and the credentials with which the task's records reach Kafka. It is empty if they are hidden. */
    protected final Map<String, Object> producerConnection() {
        return producerConnection;
    }

    @Override
    public final String version() {
        return MillraceVersion.CURRENT;
    }

    @Override
    public final void start(Map<String, String> given) {
        SourceWorker worker = findWorker.apply(context);
        settings = worker.withKeyConverter(given);
        LOG.info("Running on {}", worker);
        producerConnection = worker.producerConnection(settings);
        policies = new CleanupPolicies(producerConnection);
        signals = new SignalFormat(policies::uncompactedAmong);
        // A poll that may be a transaction must end where its offset does, so it takes all that is queued.
        changesPerPoll = worker.mode() == SourceWorker.Mode.AT_LEAST_ONCE ? CHANGES_PER_POLL : Integer.MAX_VALUE;
        OffsetStorageReader store = context.offsetStorageReader();
        fence = worker.mode() == SourceWorker.Mode.EXACTLY_ONCE ? null : new StallFence(worker, store, nanos);
        run = begin(settings, fence == null ? store : fence.beginRun());
    }

    @Override
    public final @Nullable List<SourceRecord> poll() throws InterruptedException {
        if (run == null) {
            Thread.sleep(REST_MILLIS);
            if (fence != null && fence.mayBeginRun()) {
                run = begin(settings, fence.beginRun());
            }
            return null;
        }
        List<SourceRecord> records = run.poll(changesPerPoll);
        if (run.settings().tombstones()) {
            signals.askForTombstones(records);
        }
        if (fence != null && !fence.allows(records)) {
            records = fence.rewind(run);
            endRun();
        }
        return records.isEmpty() ? null : records;
    }

    @Override
    public final void commitRecord(SourceRecord record, @Nullable RecordMetadata written) {
        if (written != null) {
            signals.noteWritten(record, written.topic());
        }
        if (record instanceof TrackedRecord tracked) {
            tracked.acknowledge(written);
        }
    }

    @Override
    public final void commit() {
        StallFence current = fence;
        if (current != null) {
            current.committed();
        }
    }

    @Override
    public final void stop() {
        endRun();
        policies.close();
        if (fence != null) {
            fence.close();
            fence = null;
        }
    }

    private void endRun() {
        if (run != null) {
            run.close();
            run = null;
        }
    }
}
