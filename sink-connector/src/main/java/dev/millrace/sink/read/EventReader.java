package dev.millrace.sink.read;

import dev.millrace.core.Envelope;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.Op;
import dev.millrace.core.Origin;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.Sweep;
import dev.millrace.sink.flow.ExternalVersion;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Recognises a record's format, and reads its events. For one thread. */
public final class EventReader {
    private static final Pattern DIGITS = Pattern.compile("-?\\d+");

    private final ForeignRecordSettings settings;
    private final DebeziumReader debezium = new DebeziumReader();
    private final CanalReader canal;

    public EventReader(ForeignRecordSettings settings) {
        this.settings = settings;
        canal = new CanalReader(settings.canalZone());
    }

    /** The record comes from {@link RecordValues#parsed}, and {@code stamp} is its own. */
    public List<TableEvent> read(SinkRecord record, @Nullable SeqStamp stamp) {
        if (stamp != null) {
            return List.of(ours(record, stamp));
        }
        Object value = record.value();
        if (value == null) {
            return tombstone(record);
        }
        List<TableEvent> events;
        if (DebeziumReader.wrote(record)) {
            events = debezium.read(record);
        } else if (CanalReader.wrote(value)) {
            events = canal.read(record);
        } else {
            Object row = debezium.plain(RecordValues.row(value));
            events = List.of(new ChangeEvent(
                    originOfTopic(record), debezium.plain(record.key()), null, row, 0, ExternalVersion.NONE, true));
        }
        return settings.versionField().isEmpty() && settings.versionHeader().isEmpty()
                ? events
                : events.stream().map(event -> versioned(event, record)).toList();
    }

    /** When the source committed the change, or 0 if the record does not say. */
    public static long changedMillis(SinkRecord record) {
        Object millis = Envelope.field(Envelope.field(record.value(), Envelope.SOURCE), Envelope.TS_MS);
        return millis instanceof Number number ? number.longValue() : 0;
    }

    public static boolean isLoaded(SinkRecord record) {
        return Op.READ.code().equals(Envelope.field(record.value(), Envelope.OP));
    }

    private TableEvent ours(SinkRecord record, SeqStamp stamp) {
        Sweep sweep = Sweep.of(record);
        if (sweep != null) {
            return SweepEvent.ofMarker(stamp.origin(), sweep, record.originalKafkaPartition());
        }
        Object value = record.value();
        Object before = null;
        Object after = value;
        if (Envelope.is(value)) {
            Object op = Envelope.field(value, Envelope.OP);
            before = Envelope.field(value, Envelope.BEFORE);
            after = Op.DELETE.code().equals(op) ? null : Envelope.field(value, Envelope.AFTER);
            if (after == null && !Op.DELETE.code().equals(op)) {
                throw new DataException("It has no after image, and is neither a delete nor a marker with its header."
                        + " Check that no transform or mirror drops them.");
            }
        } else if (CanalReader.wrote(value)) {
            // ToCanal makes one message of each change.
            if (!(canal.read(record).stream().reduce((first, last) -> last).orElse(null) instanceof ChangeEvent row)) {
                throw new DataException("It is a message of Canal's without a row.");
            }
            before = row.before();
            after = row.after();
        }
        ExternalVersion version = new ExternalVersion(ExternalVersion.Rule.LOWER, stamp.seq());
        return new ChangeEvent(
                stamp.origin(), record.key(), before, RecordValues.row(after), stamp.seq(), version, false);
    }

    private List<TableEvent> tombstone(SinkRecord record) {
        if (settings.tombstones() == ForeignRecordSettings.Tombstones.FAIL) {
            throw new DataException("It is a tombstone, and " + ForeignRecordSettings.TOMBSTONES + " is fail.");
        }
        if (settings.tombstones() == ForeignRecordSettings.Tombstones.IGNORE || record.key() == null) {
            return List.of();
        }
        ExternalVersion version = settings.versionHeader().isEmpty() ? ExternalVersion.NONE : version(record, null);
        return List.of(
                new ChangeEvent(originOfTopic(record), debezium.plain(record.key()), null, null, 0, version, true));
    }

    private TableEvent versioned(TableEvent event, SinkRecord record) {
        if (!(event instanceof ChangeEvent change)) {
            return event;
        }
        boolean bare = change.after() == null
                && settings.versionHeader().isEmpty()
                && Envelope.field(change.before(), settings.versionField()) == null;
        ExternalVersion version = bare
                ? ExternalVersion.NONE
                : version(record, change.after() == null ? change.before() : change.after());
        return new ChangeEvent(
                change.origin(), change.key(), change.before(), change.after(), change.seq(), version, change.plain());
    }

    /** Equal versions pass, since a row can change twice within the precision of its time. */
    private ExternalVersion version(SinkRecord record, @Nullable Object row) {
        boolean inHeader = !settings.versionHeader().isEmpty();
        String name = inHeader ? settings.versionHeader() : settings.versionField();
        Object value = inHeader ? HeaderNames.text(record, name) : Envelope.field(row, name);
        long number = value == null ? -1 : number(value, name);
        if (number < 0) {
            throw new DataException("Its version, " + name + ", is missing, negative or over 63 bits.");
        }
        return new ExternalVersion(ExternalVersion.Rule.NOT_HIGHER, number);
    }

    private static long number(Object value, String name) {
        try {
            return DIGITS.matcher(value.toString()).matches()
                    ? Long.parseLong(value.toString())
                    : ChronoUnit.MICROS.between(Instant.EPOCH, DateFields.of(value, name));
        } catch (NumberFormatException | ArithmeticException e) {
            return -1;
        }
    }

    /** A topic named as ours and Debezium's are gives the same origin as their envelopes. */
    private static Origin originOfTopic(SinkRecord record) {
        String topic = record.originalTopic();
        int table = topic.lastIndexOf('.');
        int db = topic.lastIndexOf('.', table - 1);
        return new Origin(
                topic.substring(0, Math.max(db, 0)),
                topic.substring(db + 1, Math.max(table, 0)),
                topic.substring(table + 1));
    }
}
