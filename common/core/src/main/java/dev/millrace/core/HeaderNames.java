package dev.millrace.core;

import java.nio.charset.StandardCharsets;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.Header;
import org.jspecify.annotations.Nullable;

/** Every header that Millrace writes. Their values are UTF-8 text. */
public final class HeaderNames {
    public static final String KEY_TYPES = "millrace.key.types";
    public static final String VALUE_TYPES = "millrace.value.types";
    /** With {@link #ORIGIN}, the {@link SeqStamp} of a record that has no {@code source} block. */
    public static final String SEQ = "millrace.seq";

    public static final String ORIGIN = "millrace.origin";
    /** Makes a record a {@link Sweep} marker. */
    public static final String SWEEP = "millrace.sweep";
    /** A marker's {@link SweepCause}. */
    public static final String SWEEP_CAUSE = "millrace.sweep.cause";

    /** Makes a record a heartbeat, which carries the source's offset and no row. */
    public static final String HEARTBEAT = "millrace.heartbeat";

    private HeaderNames() {}

    /** Whether the record is a marker or a heartbeat. Neither holds a row, and neither may be dropped. */
    public static boolean isSignal(ConnectRecord<?> record) {
        return record.headers().lastWithName(SWEEP) != null || record.headers().lastWithName(HEARTBEAT) != null;
    }

    /** A header's text, whichever header converter read it. */
    public static @Nullable String text(ConnectRecord<?> record, String name) {
        Header header = record.headers().lastWithName(name);
        Object value = header == null ? null : header.value();
        if (value instanceof byte[] bytes) {
            return new String(bytes, StandardCharsets.UTF_8);
        }
        return value == null ? null : value.toString();
    }

    static DataException unreadable(String header, IllegalArgumentException cause) {
        return new DataException(
                "The header " + header + " cannot be read. Use the same header.converter on both sides, and a sink no"
                        + " older than the source.",
                cause);
    }
}
