package dev.millrace.core;

import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * The {@code before} of a change. Flink fails on an update or a delete without one, so where the old row is unknown, its
 * key stands in. A header then says that the other fields' nulls mean nothing.
 */
public final class OldImage {
    private OldImage() {}

    /** Returns the old row, or null if it is unknown. */
    public static @Nullable Object of(ConnectRecord<?> change) {
        return isKeyOnly(change.headers()) ? null : Envelope.field(change.value(), Envelope.BEFORE);
    }

    /** Returns a row with the key's values alone, or null if the schema allows none or has no field of the key. */
    public static @Nullable Struct ofKey(Schema row, @Nullable Object key) {
        if (!(key instanceof Struct columns) || row.type() != Schema.Type.STRUCT) {
            return null;
        }
        Struct image = new Struct(row);
        boolean hasKey = false;
        for (Field field : row.fields()) {
            Field column = columns.schema().field(field.name());
            if (column != null && column.schema().equals(field.schema())) {
                image.put(field, Row.valueOf(columns, column));
                hasKey = true;
            } else if (!field.schema().isOptional()) {
                return null;
            }
        }
        return hasKey ? image : null;
    }

    /** Must be called on the headers of each change whose {@code before} comes from {@link #ofKey}. */
    public static void markKeyOnly(Headers headers) {
        if (!isKeyOnly(headers)) {
            headers.addString(HeaderNames.KEY_ONLY, "1");
        }
    }

    private static boolean isKeyOnly(Headers headers) {
        return headers.lastWithName(HeaderNames.KEY_ONLY) != null;
    }
}
