package dev.millrace.sink;

import dev.millrace.core.Envelope;
import dev.millrace.core.OldImage;
import dev.millrace.core.Op;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.Sweep;
import dev.millrace.sink.event.ChangeEvent;
import dev.millrace.sink.event.RecordValues;
import dev.millrace.sink.event.SweepEvent;
import dev.millrace.sink.event.TableEvent;
import dev.millrace.sink.flow.ExternalVersion;
import dev.millrace.sink.foreign.ForeignRecordReader;
import java.util.List;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Reads a record's events. Records of our own sources have a stamp, and all others go to the foreign reader. */
public record EventReader(ForeignRecordReader foreign) {
    /** The record must come from {@link RecordValues#parsed}, and {@code stamp} must be its own. */
    public List<TableEvent> read(SinkRecord record, @Nullable SeqStamp stamp) {
        return stamp == null ? foreign.read(record) : List.of(readOurs(record, stamp));
    }

    TableEvent readOurs(SinkRecord record, SeqStamp stamp) {
        Sweep sweep = Sweep.of(record);
        if (sweep != null) {
            return SweepEvent.ofMarker(stamp.origin(), sweep, record.originalKafkaPartition());
        }
        Object value = record.value();
        Object before = null;
        Object after = value;
        if (Envelope.is(value)) {
            boolean isDelete = Op.DELETE.code().equals(Envelope.field(value, Envelope.OP));
            before = OldImage.of(record);
            after = isDelete ? null : Envelope.field(value, Envelope.AFTER);
            if (after == null && !isDelete) {
                throw new DataException("It has no after image, and is neither a delete nor a marker with its header."
                        + " Check that no transform or mirror drops them.");
            }
        } else {
            ChangeEvent canal = foreign.readIfCanal(record);
            before = canal == null ? null : canal.before();
            after = canal == null ? value : canal.after();
        }
        ExternalVersion version = new ExternalVersion(ExternalVersion.Rule.LOWER, stamp.seq());
        return new ChangeEvent(
                stamp.origin(), record.key(), before, RecordValues.row(after), stamp.seq(), version, false);
    }
}
