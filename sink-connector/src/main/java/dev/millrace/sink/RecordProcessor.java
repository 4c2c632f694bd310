package dev.millrace.sink;

import dev.millrace.core.HeaderNames;
import dev.millrace.core.SeqStamp;
import dev.millrace.sink.TableHistory.Arrival;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.IndexWork;
import dev.millrace.sink.flow.RecordRef;
import dev.millrace.sink.flow.RejectedRecord;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkCounters;
import dev.millrace.sink.flow.Urgency;
import dev.millrace.sink.read.ChangeEvent;
import dev.millrace.sink.read.EventReader;
import dev.millrace.sink.read.RecordValues;
import dev.millrace.sink.read.SweepEvent;
import dev.millrace.sink.read.TableEvent;
import dev.millrace.sink.route.EventRouter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns records into work. For the task's thread. */
final class RecordProcessor {
    private static final Logger LOG = LoggerFactory.getLogger(RecordProcessor.class);
    private static final long WARNING_INTERVAL_MILLIS = 10_000;
    /** Compaction has not got to a partition whose first record is younger than this. */
    private static final long FRESH_MILLIS = 60_000;

    private final EventReader reader;
    private final EventRouter router;
    private final AssignedPartitions partitions;
    private final PendingSweeps sweeps;
    private final Predicate<RowWrite> hasNoDocuments;
    private final SinkCounters tally;
    private final boolean isTolerant;
    private long quietUntil;

    /** {@code hasNoDocuments} tells whether nothing has come to the write's index through its partition so far. */
    RecordProcessor(
            SinkSettings settings,
            AssignedPartitions partitions,
            PendingSweeps sweeps,
            Predicate<RowWrite> hasNoDocuments,
            SinkCounters tally) {
        reader = new EventReader(settings.reading());
        router = new EventRouter(settings.targets());
        isTolerant = settings.tolerance().isTolerant();
        this.partitions = partitions;
        this.sweeps = sweeps;
        this.hasNoDocuments = hasNoDocuments;
        this.tally = tally;
    }

    /** Records that cannot be read go to {@code rejections}. With {@code keepsRecords}, work holds on to its record. */
    List<IndexWork> take(
            Collection<SinkRecord> records, boolean keepsRecords, long now, List<RejectedRecord> rejections) {
        List<IndexWork> work = new ArrayList<>(records.size());
        GapInspector inspector = partitions.inspector().orElse(null);
        for (SinkRecord record : records) {
            PartitionProgress progress = partitions.of(record);
            if (progress.arrive(record.originalKafkaOffset(), timestamp(record))) {
                sweeps.forget(progress);
            }
            if (record.headers().lastWithName(HeaderNames.HEARTBEAT) != null) {
                continue;
            }
            boolean isLoaded = EventReader.isLoaded(record);
            if (isLoaded && inspector != null) {
                inspector.noteLoadedRow(progress);
            }
            long changed = EventReader.changedMillis(record);
            RecordRef receipt = new RecordRef(
                    progress.partition,
                    record.originalKafkaOffset(),
                    changed,
                    Urgency.of(isLoaded, now - changed),
                    keepsRecords ? record : null);
            SeqStamp stamp = null;
            try {
                SinkRecord parsed = RecordValues.parsed(record);
                stamp = SeqStamp.of(parsed);
                int before = work.size();
                take(parsed, stamp, receipt, progress, now, work);
                if (work.size() > before && work.get(before) instanceof RowWrite first && progress.takeIsNew()) {
                    noteStart(progress, first, timestamp(record), now);
                }
            } catch (DataException e) {
                RejectedRecord rejection = new RejectedRecord(receipt, String.valueOf(e.getMessage()), null);
                if (HeaderNames.isSignal(record)) {
                    throw new ConnectException(rejection.message() + " A sweep marker cannot be passed over.", e);
                } else if (!isTolerant && stamp == null && record.value() == null) {
                    throw new DataException(rejection.message(), e); // As behavior.on.null.values asks.
                } else if (!isTolerant) {
                    progress.keepUnreadable(record, stamp, rejection);
                }
                rejections.add(rejection);
            }
        }
        return work;
    }

    private void take(
            SinkRecord record,
            @Nullable SeqStamp stamp,
            RecordRef receipt,
            PartitionProgress progress,
            long now,
            List<IndexWork> work) {
        boolean isMarker = record.headers().lastWithName(HeaderNames.SWEEP) != null;
        if (stamp == null && isMarker) {
            throw new DataException("It does not say which table it is for.");
        } else if (stamp == null) {
            takeForeign(record, receipt, progress, work);
            return;
        }
        Arrival arrival = progress.table(stamp.origin()).arrive(stamp, receipt.offset(), timestamp(record), now);
        if (arrival == Arrival.LATE) {
            drop(receipt, stamp, now);
        } else if (!progress.repeatsDelete(record, stamp)) {
            progress.replaceUnreadable(record, stamp);
            for (TableEvent event : reader.read(record, stamp)) {
                if (event instanceof ChangeEvent change) {
                    router.route(
                            arrival == Arrival.IN_ORDER ? change : change.overriding(),
                            record.topic(),
                            receipt,
                            work::add);
                } else {
                    List<IndexSweep> purges = new ArrayList<>();
                    router.route(event, record.topic(), receipt, purge -> purges.add((IndexSweep) purge));
                    work.addAll(sweeps.add(record, stamp, purges));
                }
            }
        }
    }

    private void takeForeign(SinkRecord record, RecordRef receipt, PartitionProgress progress, List<IndexWork> work) {
        if (progress.repeatsDelete(record, null)) {
            return;
        }
        for (TableEvent event : reader.read(record, null)) {
            if (event instanceof ChangeEvent change && progress.wasTruncated(change)) {
                tally.stale.increment();
                continue;
            }
            router.route(event, record.topic(), receipt, work::add);
            if (event instanceof SweepEvent clearance && clearance.truncatedAt() > 0) {
                echo(clearance, record, work);
            }
        }
    }

    /** A sink that fills an empty index needs none of the deletes that compaction removed before it began. */
    private void noteStart(PartitionProgress progress, RowWrite first, long firstMillis, long now) {
        boolean mayBeCompacted = progress.gaps.lastEnd() > 0 || (firstMillis > 0 && now - firstMillis > FRESH_MILLIS);
        if (!mayBeCompacted || hasNoDocuments.test(first)) {
            progress.gaps.needsNoDeletesBefore(now);
        }
    }

    private void drop(RecordRef receipt, SeqStamp stamp, long now) {
        tally.overtaken.increment();
        if (now >= quietUntil) {
            quietUntil = now + WARNING_INTERVAL_MILLIS;
            LOG.warn(
                    "Dropped the record at {}. A source task that has been replaced sent it late, and its successor sends"
                            + " the changes to {} itself. The metric Overtaken counts such records.",
                    receipt,
                    stamp.origin());
        }
    }

    /** The task's other partitions may hold rows from before a truncate, read already or not yet. */
    private void echo(SweepEvent truncate, SinkRecord record, List<IndexWork> work) {
        for (PartitionProgress other : partitions.all()) {
            int partition = other.partition.partition();
            if (other.partition.topic().equals(record.originalTopic())
                    && partition != record.originalKafkaPartition()) {
                other.truncate(truncate.origin(), truncate.truncatedAt());
                if (other.lastOffset() >= 0) {
                    RecordRef last = new RecordRef(other.partition, other.lastOffset());
                    router.route(truncate.echoOn(partition), record.topic(), last, work::add);
                }
            }
        }
    }

    private static long timestamp(SinkRecord record) {
        return Objects.requireNonNullElse(record.timestamp(), 0L);
    }
}
