package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import dev.millrace.core.ParsedSettings;
import dev.millrace.transforms.compat.CanalMessages;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Turns a change into Canal's flat message. */
public final class ToCanal<R extends ConnectRecord<R>> extends RowTransform<R> {

    @Override
    void define(TransformSettings settings) {
        settings.timezone("The zone that `TIMESTAMP` columns are written in. Canal uses that of its JVM.");
    }

    @Override
    Action<R> action(ParsedSettings config) {
        CanalMessages messages = new CanalMessages(TransformSettings.timezone(config));
        return record -> Envelope.is(record.value()) ? withValueAndStamp(record, messages.of(record)) : record;
    }
}
