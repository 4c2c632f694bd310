package dev.millrace.sink.foreign;

import dev.millrace.core.Envelope;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.Origin;
import dev.millrace.sink.event.ChangeEvent;
import dev.millrace.sink.event.DateFields;
import dev.millrace.sink.event.RecordValues;
import dev.millrace.sink.event.TableEvent;
import dev.millrace.sink.flow.ExternalVersion;
import dev.millrace.sink.foreign.ForeignRecordSettings.Tombstones;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Reads the records that our sources did not write: Debezium's, Canal's, and plain rows. It is not thread-safe. */
public final class ForeignRecordReader {
    private static final Pattern DIGITS = Pattern.compile("-?\\d+");

    private final ForeignRecordSettings settings;
    private final DebeziumReader debezium = new DebeziumReader();
    private final CanalReader canal;

    public ForeignRecordReader(ForeignRecordSettings settings) {
        this.settings = settings;
        canal = new CanalReader(settings.canalZone());
    }

    public List<TableEvent> read(SinkRecord record) {
        if (record.value() == null) {
            return tombstone(record);
        }
        List<TableEvent> events;
        if (DebeziumReader.wrote(record)) {
            events = debezium.read(record);
        } else if (CanalReader.wrote(record.value())) {
            events = canal.read(record);
        } else {
            events = plainRow(record, debezium.convert(RecordValues.row(record.value())), ExternalVersion.NONE);
        }
        return settings.versionField().isEmpty() && settings.versionHeader().isEmpty()
                ? events
                : events.stream().map(event -> versioned(event, record)).toList();
    }

    /** Returns the change in a record of ours that the ToCanal transform has rewritten, or null for any other. */
    public @Nullable ChangeEvent readIfCanal(SinkRecord record) {
        if (!CanalReader.wrote(record.value())) {
            return null;
        } else if (canal.read(record).stream().reduce((first, last) -> last).orElse(null) instanceof ChangeEvent row) {
            return row;
        }
        throw new DataException("It is a message of Canal's without a row.");
    }

    private List<TableEvent> plainRow(SinkRecord record, @Nullable Object row, ExternalVersion version) {
        return List.of(
                new ChangeEvent(originOfTopic(record), debezium.convert(record.key()), null, row, 0, version, true));
    }

    private List<TableEvent> tombstone(SinkRecord record) {
        if (settings.tombstones() == Tombstones.FAIL) {
            throw new DataException("It is a tombstone, and " + ForeignRecordSettings.TOMBSTONES + " is fail.");
        }
        if (settings.tombstones() == Tombstones.IGNORE || record.key() == null) {
            return List.of();
        }
        return plainRow(
                record, null, settings.versionHeader().isEmpty() ? ExternalVersion.NONE : version(record, null));
    }

    private TableEvent versioned(TableEvent event, SinkRecord record) {
        if (!(event instanceof ChangeEvent change)) {
            return event;
        }
        boolean isDeleteWithoutVersion = change.after() == null
                && settings.versionHeader().isEmpty()
                && Envelope.field(change.before(), settings.versionField()) == null;
        Object row = change.after() == null ? change.before() : change.after();
        return isDeleteWithoutVersion ? change : change.withVersion(version(record, row));
    }

    /** Reads the version that the settings name. An equal version passes, since a row can change twice in one tick. */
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

    /** Takes the table from the topic's name, which gives the same origin as our and Debezium's envelopes do. */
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
