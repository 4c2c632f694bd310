package dev.millrace.sink;

import dev.millrace.core.HeaderNames;
import dev.millrace.core.Stamp;
import dev.millrace.sink.flow.Receipt;
import dev.millrace.sink.flow.Rejection;
import dev.millrace.sink.flow.Tally;
import dev.millrace.sink.flow.Urgency;
import dev.millrace.sink.flow.Work;
import dev.millrace.sink.read.Change;
import dev.millrace.sink.read.Clearance;
import dev.millrace.sink.read.Event;
import dev.millrace.sink.read.Reader;
import dev.millrace.sink.read.Records;
import dev.millrace.sink.route.Router;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;

/** Turns records into work. For the task's thread. */
final class Intake {
    private final Reader reader;
    private final Router router;
    private final Partitions partitions;
    private final Tally tally;
    private final boolean keepsRecords;

    Intake(SinkSettings settings, Partitions partitions, Tally tally, boolean keepsRecords) {
        reader = new Reader(settings.reading());
        router = new Router(settings.targets());
        this.partitions = partitions;
        this.tally = tally;
        this.keepsRecords = keepsRecords;
    }

    /** Records that cannot be read go to {@code rejections}. */
    List<Work> take(Collection<SinkRecord> records, List<Rejection> rejections) {
        List<Work> work = new ArrayList<>(records.size());
        long now = System.currentTimeMillis();
        for (SinkRecord record : records) {
            Progress progress = partitions.of(record);
            progress.arrive(record.originalKafkaOffset());
            if (record.headers().lastWithName(HeaderNames.HEARTBEAT) != null) {
                continue;
            }
            long changed = Reader.changedMillis(record);
            Receipt receipt = new Receipt(
                    progress.partition(),
                    record.originalKafkaOffset(),
                    changed,
                    Urgency.of(Reader.isLoaded(record), now - changed),
                    keepsRecords ? record : null);
            try {
                take(Records.parsed(record), receipt, progress, work);
            } catch (DataException e) {
                Rejection rejection = new Rejection(receipt, String.valueOf(e.getMessage()));
                if (HeaderNames.isSignal(record)) {
                    throw new ConnectException(rejection.message() + " A sweep marker cannot be passed over.", e);
                }
                rejections.add(rejection);
            }
        }
        return work;
    }

    private void take(SinkRecord record, Receipt receipt, Progress progress, List<Work> work) {
        Stamp stamp = Stamp.of(record);
        if (stamp == null && record.headers().lastWithName(HeaderNames.SWEEP) != null) {
            throw new DataException("It does not say which table it is for.");
        }
        if (stamp != null && progress.runs().isOvertaken(stamp, receipt.offset())) {
            tally.overtaken.increment();
        } else if (!progress.repeatsDelete(record, stamp)) {
            for (Event event : reader.read(record, stamp)) {
                if (stamp == null && event instanceof Change change && progress.wasTruncated(change)) {
                    tally.stale.increment();
                    continue;
                }
                router.route(event, record.topic(), receipt, work::add);
                if (event instanceof Clearance clearance && clearance.truncatedAt() > 0) {
                    echo(clearance, record, work);
                }
            }
        }
    }

    /** The task's other partitions may hold rows from before a truncate, read already or not yet. */
    private void echo(Clearance truncate, SinkRecord record, List<Work> work) {
        for (Progress other : partitions.ofTopic(record.originalTopic())) {
            int partition = other.partition().partition();
            if (partition != record.originalKafkaPartition()) {
                other.truncate(truncate.origin(), truncate.truncatedAt());
                if (other.lastOffset() >= 0) {
                    Receipt last = new Receipt(other.partition(), other.lastOffset());
                    router.route(truncate.echoOn(partition), record.topic(), last, work::add);
                }
            }
        }
    }
}
