package dev.millrace.sink;

import dev.millrace.core.Envelope;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.Op;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.Sweep;
import dev.millrace.sink.TableHistory.Arrival;
import dev.millrace.sink.event.ChangeEvent;
import dev.millrace.sink.event.RecordValues;
import dev.millrace.sink.event.SweepEvent;
import dev.millrace.sink.event.TableEvent;
import dev.millrace.sink.flow.DocumentStore;
import dev.millrace.sink.flow.ExternalVersion;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.IndexWork;
import dev.millrace.sink.flow.RecordRef;
import dev.millrace.sink.flow.RejectedRecord;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkMetric;
import dev.millrace.sink.flow.SinkMetrics;
import dev.millrace.sink.flow.Urgency;
import dev.millrace.sink.foreign.ForeignRecordReader;
import dev.millrace.sink.route.EventRouter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns records into writes and sweeps, and notes each in its partition's progress. It is not thread-safe. */
final class RecordProcessor {
    private static final Logger LOG = LoggerFactory.getLogger(RecordProcessor.class);
    private static final long WARNING_INTERVAL_MILLIS = 10_000;

    private final EventReader reader;
    private final EventRouter router;
    private final AssignedPartitions partitions;
    private final PendingSweeps sweeps;
    private final TopicCompaction compaction;
    private final DocumentStore store;
    private final SinkMetrics metrics;
    private final boolean isTolerant;
    private long quietUntil;

    RecordProcessor(
            SinkSettings settings,
            AssignedPartitions partitions,
            PendingSweeps sweeps,
            TopicCompaction compaction,
            DocumentStore store,
            SinkMetrics metrics) {
        reader = new EventReader(new ForeignRecordReader(settings.reading()));
        router = new EventRouter(settings.targets());
        isTolerant = settings.tolerance().isTolerant();
        this.partitions = partitions;
        this.sweeps = sweeps;
        this.compaction = compaction;
        this.store = store;
        this.metrics = metrics;
    }

    /** Records that cannot be read go to {@code rejections}. With {@code keepsRecords}, each write keeps its record. */
    List<IndexWork> take(
            Collection<SinkRecord> records, boolean keepsRecords, long now, List<RejectedRecord> rejections) {
        List<IndexWork> work = new ArrayList<>(records.size());
        GapInspector inspector = partitions.inspector().orElse(null);
        for (SinkRecord record : records) {
            PartitionProgress progress = partitions.of(record);
            PassReplay replay = progress.replay;
            if (replay != null && replay.covers(record.originalKafkaOffset())) {
                lookUp(record, progress, replay, now, work);
                continue;
            } else if (replay != null) {
                partitions.endReplay(progress, replay);
            }
            if (progress.arrive(record.originalKafkaOffset(), timestamp(record))) {
                sweeps.forget(progress);
            }
            if (record.headers().lastWithName(HeaderNames.HEARTBEAT) != null) {
                continue;
            }
            boolean isLoaded = Op.READ.code().equals(Envelope.field(record.value(), Envelope.OP));
            if (isLoaded && inspector != null) {
                inspector.noteLoadedRow(progress);
            }
            Object sourceMillis = Envelope.field(Envelope.field(record.value(), Envelope.SOURCE), Envelope.TS_MS);
            long changed = sourceMillis instanceof Number millis ? millis.longValue() : 0;
            Urgency urgency = Urgency.of(isLoaded, now - changed);
            RecordRef recordRef = new RecordRef(
                    progress.partition, record.originalKafkaOffset(), changed, urgency, keepsRecords ? record : null);
            SeqStamp stamp = null;
            try {
                SinkRecord parsed = RecordValues.parsed(record);
                stamp = SeqStamp.of(parsed);
                int before = work.size();
                take(parsed, stamp, recordRef, progress, now, work);
                if (work.size() > before && work.get(before) instanceof RowWrite first && progress.takeIsUnread()) {
                    noteStart(progress, first, timestamp(record), now);
                }
            } catch (DataException e) {
                RejectedRecord rejection = new RejectedRecord(recordRef, String.valueOf(e.getMessage()));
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
            RecordRef recordRef,
            PartitionProgress progress,
            long now,
            List<IndexWork> work) {
        boolean isMarker = record.headers().lastWithName(HeaderNames.SWEEP) != null;
        if (stamp == null && isMarker) {
            throw new DataException("It does not say which table it is for.");
        } else if (stamp == null) {
            takeForeign(record, recordRef, progress, work);
            return;
        }
        progress.passes.noteRecord(stamp.seq());
        TableHistory history = progress.table(stamp.origin());
        String connector = HeaderNames.connector(record);
        if (connector != null) {
            history.noteSender(connector);
        }
        Arrival arrival = history.arrive(stamp, recordRef.offset(), timestamp(record), now);
        if (arrival == Arrival.LATE) {
            drop(recordRef, stamp, now);
        } else if (!progress.repeatsDelete(record, stamp)) {
            progress.replaceUnreadable(record, stamp);
            TableEvent event = reader.readOurs(record, stamp);
            if (event instanceof SweepEvent sweep) {
                noteMarker(record, stamp, progress);
                work.addAll(sweeps.add(record, stamp, router.route(sweep, record.topic(), recordRef)));
            } else if (event instanceof ChangeEvent change && arrival == Arrival.IN_ORDER) {
                // Without the consumer, a successor could not learn which documents were skipped.
                long pass = partitions.consumer().isEmpty() ? 0 : HeaderNames.skippingPass(record);
                RecordRef ref = pass == 0
                        ? recordRef
                        : recordRef.inPass(
                                progress.passes.noteRow(stamp.origin(), pass, recordRef.offset(), now), false);
                router.route(change, record.topic(), ref, work::add);
            } else if (event instanceof ChangeEvent change) {
                // A change from a lower run is written whatever the seq of the document that is there.
                ExternalVersion override = new ExternalVersion(ExternalVersion.Rule.OVERRIDE, change.seq());
                router.route(change.withVersion(override), record.topic(), recordRef, work::add);
            }
        }
    }

    /** Takes a record of a replay, in which only the rows and markers of skipping passes count. */
    private void lookUp(
            SinkRecord record, PartitionProgress progress, PassReplay replay, long now, List<IndexWork> work) {
        long offset = record.originalKafkaOffset();
        try {
            SinkRecord parsed = RecordValues.parsed(record);
            SeqStamp stamp = SeqStamp.of(parsed);
            if (stamp == null || replay.isLate(stamp, offset, timestamp(record), now)) {
                return;
            }
            noteMarker(parsed, stamp, progress);
            long pass = HeaderNames.skippingPass(parsed);
            if (pass != 0 && reader.readOurs(parsed, stamp) instanceof ChangeEvent change) {
                RecordRef ref = new RecordRef(progress.partition, offset)
                        .inPass(progress.passes.noteRow(stamp.origin(), pass, offset, now), true);
                router.route(change, parsed.topic(), ref, work::add);
            }
        } catch (DataException e) {
            LOG.debug("The record at offset {} was unreadable the first time too, and so was not skipped", offset);
        }
    }

    private static void noteMarker(SinkRecord record, SeqStamp stamp, PartitionProgress progress) {
        Sweep sweep = Sweep.of(record);
        if (sweep != null) {
            progress.passes.noteMarker(stamp, sweep.below(), record.originalKafkaOffset());
        }
    }

    private void takeForeign(SinkRecord record, RecordRef recordRef, PartitionProgress progress, List<IndexWork> work) {
        if (progress.repeatsDelete(record, null)) {
            return;
        }
        for (TableEvent event : reader.read(record, null)) {
            if (event instanceof ChangeEvent change && progress.wasTruncated(change)) {
                metrics.add(SinkMetric.STALE, 1);
            } else if (event instanceof ChangeEvent change) {
                router.route(change, record.topic(), recordRef, work::add);
            } else if (event instanceof SweepEvent truncate) {
                work.addAll(router.route(truncate, record.topic(), recordRef));
                truncateOtherPartitions(truncate, record, work);
            }
        }
    }

    /** A sink that fills an empty index needs none of the deletes that compaction removed before it began. */
    private void noteStart(PartitionProgress progress, RowWrite first, long firstMillis, long now) {
        boolean mayBeCompacted =
                progress.gaps.lastEnd() > 0 || (firstMillis > 0 && now - firstMillis > TopicCompaction.MIN_AGE_MILLIS);
        if (!mayBeCompacted || hasNoDocuments(first)) {
            progress.gaps.needsNoDeletesBefore(now);
        }
    }

    /** Whether the write's partition has no documents in the index yet. That matters only on a compacted topic. */
    private boolean hasNoDocuments(RowWrite write) {
        TopicPartition partition = write.recordRef().partition();
        IndexSweep.Span all = new IndexSweep.Span(partition.partition(), partition.partition(), Long.MAX_VALUE);
        try {
            return compaction.tombstoneMillis(partition.topic()).isEmpty()
                    || store.count(write.destination(), List.of(all)) == 0;
        } catch (RequestFailedException | TimeoutException e) {
            return false;
        }
    }

    private void drop(RecordRef recordRef, SeqStamp stamp, long now) {
        metrics.add(SinkMetric.OVERTAKEN, 1);
        if (now >= quietUntil) {
            quietUntil = now + WARNING_INTERVAL_MILLIS;
            LOG.warn(
                    "Dropped the record at {}. A source task that has been replaced sent it late, and its successor sends"
                            + " the changes to {} itself. The metric Overtaken counts such records.",
                    recordRef,
                    stamp.origin());
        }
    }

    /** The task's other partitions may hold rows from before a truncate, read already or not yet. */
    private void truncateOtherPartitions(SweepEvent truncate, SinkRecord record, List<IndexWork> work) {
        for (PartitionProgress other : partitions.all()) {
            int partition = other.partition.partition();
            if (truncate.truncatedAt() > 0
                    && other.partition.topic().equals(record.originalTopic())
                    && partition != record.originalKafkaPartition()) {
                other.truncate(truncate.origin(), truncate.truncatedAt());
                if (other.lastOffset() >= 0) {
                    RecordRef last = new RecordRef(other.partition, other.lastOffset());
                    work.addAll(router.route(truncate.forOtherPartition(partition), record.topic(), last));
                }
            }
        }
    }

    private static long timestamp(SinkRecord record) {
        return Objects.requireNonNullElse(record.timestamp(), 0L);
    }
}
