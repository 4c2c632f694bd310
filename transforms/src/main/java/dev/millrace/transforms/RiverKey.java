package dev.millrace.transforms;

import dev.millrace.core.HeaderNames;
import dev.millrace.core.ParsedSettings;
import dev.millrace.transforms.compat.RiverFormat;
import java.time.ZoneOffset;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Makes the key the id that go-mysql-elasticsearch gives the row, so that its documents are replaced, not doubled. */
public final class RiverKey<R extends ConnectRecord<R>> extends RowTransform<R> {
    private RiverFormat format = new RiverFormat(ZoneOffset.UTC);

    @Override
    void define(TransformSettings settings) {
        settings.timezone("The zone of the river's process, in which a `TIMESTAMP` stands in an id.");
    }

    @Override
    Action<R> action(ParsedSettings config) {
        format = new RiverFormat(TransformSettings.timezone(config));
        return this::withRiverKey;
    }

    /** Unlike other transforms, this one changes tombstones, whose key must match the row's. */
    @Override
    public @Nullable R apply(R record) {
        return record.value() == null && isInScope(record) ? withRiverKey(record) : super.apply(record);
    }

    private R withRiverKey(R record) {
        String id = record.key() instanceof Struct key && !HeaderNames.isSignal(record) ? format.id(key) : null;
        return id == null ? record : withKey(record, id);
    }
}
