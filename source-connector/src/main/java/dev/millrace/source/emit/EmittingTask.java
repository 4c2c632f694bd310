package dev.millrace.source.emit;

import dev.millrace.core.MillraceVersion;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connect's view of a source's runs.
 *
 * <p>While a worker stands still, another may take its task over and then go away. Connect lets the first one carry on,
 * but the sink drops the records of an overtaken run. So after a stall the task takes its offsets back, gives Connect
 * time to stop it, and begins a new run.
 */
public abstract class EmittingTask extends SourceTask {
    static final Duration TIME_TO_REJOIN = Duration.ofSeconds(20);

    private static final Logger LOG = LoggerFactory.getLogger(EmittingTask.class);
    private static final long REST_MILLIS = 200;
    private static final int CHANGES_PER_POLL = 1_024;

    private final LongSupplier nanos;
    private volatile @Nullable Started started;

    /** Records from some offsets on, numbered above those of all earlier runs. */
    public interface Run extends AutoCloseable {
        EmitSettings settings();

        List<SourceRecord> poll(int mostChanges) throws InterruptedException;

        /**
         * By source partition, offsets from which another run would send all that this one has read. A run that begins
         * by reading everything needs none.
         */
        default Map<Map<String, ?>, Map<String, ?>> firstOffsets() {
            return Map.of();
        }

        @Override
        void close();
    }

    protected EmittingTask() {
        this(System::nanoTime);
    }

    EmittingTask(LongSupplier nanos) {
        this.nanos = nanos;
    }

    protected abstract Run begin(Map<String, String> settings, OffsetStorageReader offsets);

    @Override
    public final String version() {
        return MillraceVersion.CURRENT;
    }

    @Override
    public final void start(Map<String, String> settings) {
        Started fresh = new Started(settings);
        started = fresh;
        fresh.beginRun();
    }

    @Override
    public final @Nullable List<SourceRecord> poll() throws InterruptedException {
        Started current = started;
        List<SourceRecord> records = current == null ? List.of() : current.poll();
        return records.isEmpty() ? null : records;
    }

    @Override
    public final void commitRecord(SourceRecord record, @Nullable RecordMetadata written) {
        if (record instanceof TrackedRecord tracked) {
            tracked.acknowledge(written);
        }
        Started current = started;
        if (current != null) {
            current.acknowledged();
        }
    }

    @Override
    public final void commit() {
        Started current = started;
        if (current != null) {
            current.committed();
        }
    }

    @Override
    public final void stop() {
        Started current = started;
        started = null;
        if (current != null) {
            current.endRun();
            current.watch.close();
        }
    }

    private final class Started {
        private final Map<String, String> settings;
        private final Thread taskThread = Thread.currentThread();
        private final RewindableOffsets offsets = new RewindableOffsets(context.offsetStorageReader());
        private final StallDetector stalls = new StallDetector(nanos);
        private final TaskThread watch = new TaskThread("millrace-stalls", stalls::watch, () -> {}, unused -> {});
        private volatile int stallsBeforeRun;
        private volatile boolean isAtLeastOnce;
        private boolean isFenced;
        private @Nullable Run run;

        Started(Map<String, String> settings) {
            this.settings = settings;
        }

        void beginRun() {
            stallsBeforeRun = stalls.count();
            run = begin(settings, offsets);
        }

        void endRun() {
            if (run != null) {
                run.close();
                run = null;
            }
        }

        List<SourceRecord> poll() throws InterruptedException {
            Run current = run;
            if (current == null) {
                Thread.sleep(REST_MILLIS);
                if (stalls.sinceLast().compareTo(TIME_TO_REJOIN) >= 0) {
                    beginRun();
                }
                return List.of();
            }
            // A poll that may be a transaction must end where its offset does.
            List<SourceRecord> records = current.poll(isAtLeastOnce ? CHANGES_PER_POLL : Integer.MAX_VALUE);
            if (!isFenced && !isUndisturbed()) {
                offsets.fallBackOn(current.firstOffsets());
                return standBack(current.settings());
            }
            offsets.noteSent(records);
            return records;
        }

        /** Exactly-once mode acknowledges on the task's thread alone. */
        void acknowledged() {
            if (!isAtLeastOnce && !Thread.currentThread().equals(taskThread)) {
                isAtLeastOnce = true;
            }
        }

        /** Only exactly-once mode commits on the task's thread, and there Kafka fences a task that was replaced. */
        void committed() {
            if (Thread.currentThread().equals(taskThread)) {
                isFenced = true;
            } else {
                offsets.refresh(this::isUndisturbed);
            }
        }

        private boolean isUndisturbed() {
            return stalls.count() == stallsBeforeRun;
        }

        private List<SourceRecord> standBack(EmitSettings emit) {
            LOG.warn(
                    "The worker has stood still, and another may have run this task. It goes on in {} s from its stored offsets",
                    TIME_TO_REJOIN.toSeconds());
            endRun();
            List<SourceRecord> heartbeats = new ArrayList<>();
            offsets.rewind()
                    .forEach((partition, offset) ->
                            heartbeats.add(RecordEmitter.heartbeatOf(emit, new SourcePartition(partition, offset))));
            return emit.heartbeatMillis() > 0 ? heartbeats : List.of();
        }
    }
}
