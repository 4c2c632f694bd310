package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.ParsedSettings;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Turns a change into its plain row, and a delete into a tombstone. */
public final class Flatten<R extends ConnectRecord<R>> extends RowTransform<R> {
    @Override
    void define(TransformSettings settings) {}

    @Override
    Action<R> action(ParsedSettings config) {
        return record -> {
            if (!Envelope.is(record.value())) {
                return record;
            }
            Object row = Envelope.field(record.value(), Envelope.AFTER);
            boolean saysNothing = row == null && record.key() == null && !HeaderNames.isSignal(record);
            return saysNothing ? null : withValueAndStamp(record, row);
        };
    }
}
