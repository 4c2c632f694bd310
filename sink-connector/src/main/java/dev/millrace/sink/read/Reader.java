package dev.millrace.sink.read;

import dev.millrace.core.Envelope;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.Op;
import dev.millrace.core.Origin;
import dev.millrace.core.Stamp;
import dev.millrace.core.Sweep;
import dev.millrace.sink.flow.Version;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Recognises a record's format, and reads its events. For one thread. */
public final class Reader {
    private static final Pattern DIGITS = Pattern.compile("-?\\d+");

    private final Reading settings;
    private final Debezium debezium = new Debezium();
    private final Canal canal;

    public Reader(Reading settings) {
        this.settings = settings;
        canal = new Canal(settings.canalZone());
    }

    /** The record comes from {@link Records#parsed}, and {@code stamp} is its own. */
    public List<Event> read(SinkRecord record, @Nullable Stamp stamp) {
        if (stamp != null) {
            return List.of(ours(record, stamp));
        }
        Object value = record.value();
        if (value == null) {
            return tombstone(record);
        }
        List<Event> events;
        if (Debezium.wrote(record)) {
            events = debezium.read(record);
        } else if (Canal.wrote(value)) {
            events = canal.read(record);
        } else {
            Object row = debezium.plain(Records.row(value));
            events = List.of(
                    new Change(originOfTopic(record), debezium.plain(record.key()), null, row, 0, Version.NONE, true));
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

    private Event ours(SinkRecord record, Stamp stamp) {
        Sweep sweep = Sweep.of(record);
        if (sweep != null) {
            return Clearance.ofMarker(stamp.origin(), sweep, record.originalKafkaPartition());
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
        } else if (Canal.wrote(value)) {
            // ToCanal makes one message of each change.
            if (!(canal.read(record).stream().reduce((first, last) -> last).orElse(null) instanceof Change row)) {
                throw new DataException("It is a message of Canal's without a row.");
            }
            before = row.before();
            after = row.after();
        }
        Version version = new Version(Version.Rule.LOWER, stamp.seq());
        return new Change(stamp.origin(), record.key(), before, Records.row(after), stamp.seq(), version, false);
    }

    private List<Event> tombstone(SinkRecord record) {
        if (settings.tombstones() == Reading.Tombstones.FAIL) {
            throw new DataException("It is a tombstone, and " + Reading.TOMBSTONES + " is fail.");
        }
        if (settings.tombstones() == Reading.Tombstones.IGNORE || record.key() == null) {
            return List.of();
        }
        Version version = settings.versionHeader().isEmpty() ? Version.NONE : version(record, null);
        return List.of(new Change(originOfTopic(record), debezium.plain(record.key()), null, null, 0, version, true));
    }

    private Event versioned(Event event, SinkRecord record) {
        if (!(event instanceof Change change)) {
            return event;
        }
        boolean bare = change.after() == null
                && settings.versionHeader().isEmpty()
                && Envelope.field(change.before(), settings.versionField()) == null;
        Version version =
                bare ? Version.NONE : version(record, change.after() == null ? change.before() : change.after());
        return new Change(
                change.origin(), change.key(), change.before(), change.after(), change.seq(), version, change.plain());
    }

    /** Equal versions pass, since a row can change twice within the precision of its time. */
    private Version version(SinkRecord record, @Nullable Object row) {
        boolean inHeader = !settings.versionHeader().isEmpty();
        String name = inHeader ? settings.versionHeader() : settings.versionField();
        Object value = inHeader ? HeaderNames.text(record, name) : Envelope.field(row, name);
        long number = value == null ? -1 : number(value, name);
        if (number < 0) {
            throw new DataException("Its version, " + name + ", is missing, negative or over 63 bits.");
        }
        return new Version(Version.Rule.NOT_HIGHER, number);
    }

    private static long number(Object value, String name) {
        try {
            return DIGITS.matcher(value.toString()).matches()
                    ? Long.parseLong(value.toString())
                    : ChronoUnit.MICROS.between(Instant.EPOCH, Moments.of(value, name));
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
