package dev.millrace.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.header.Headers;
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

    /** On a row of a {@link SweepCause.Kind#SKIPPING_PASS}, the seq at which that pass began. */
    public static final String SKIPPING_PASS = "millrace.pass";

    /** On a table's first changes in a run, the source connector's name. It tells two sources of one prefix apart. */
    private static final String CONNECTOR = "millrace.connector";

    /** Makes a record a heartbeat, which carries the source's offset and no row. */
    public static final String HEARTBEAT = "millrace.heartbeat";

    /** Lets our converter write a marker or a probe as a tombstone. Without it, the message is empty. */
    public static final String TOMBSTONE = "millrace.tombstone";

    /** The value of a marker or a probe that was written without it, from which our converter restores it. */
    static final String VALUE = "millrace.value";

    /** Says that a change's {@code before} holds only the key. See {@link OldImage}. */
    static final String KEY_ONLY = "millrace.before.key.only";

    /** The origin, the connector and the sweep headers begin with this number. */
    private static final String FORMAT = "1";

    private HeaderNames() {}

    /** Whether the record is a marker or a heartbeat. Neither holds a row, and neither may be dropped. */
    public static boolean isSignal(ConnectRecord<?> record) {
        return record.headers().lastWithName(SWEEP) != null || record.headers().lastWithName(HEARTBEAT) != null;
    }

    /** Returns the value of {@link #SKIPPING_PASS}, or 0 if the record must be written in any case. */
    public static long skippingPass(ConnectRecord<?> record) {
        String header = text(record, SKIPPING_PASS);
        try {
            return header == null ? 0 : Long.parseLong(header);
        } catch (NumberFormatException e) {
            throw unreadable(SKIPPING_PASS, e);
        }
    }

    public static void addConnector(Headers headers, String name) {
        headers.addString(CONNECTOR, join(List.of(name)));
    }

    /** Returns the name of the source connector, if the record has it. */
    public static @Nullable String connector(ConnectRecord<?> record) {
        String header = text(record, CONNECTOR);
        return header == null ? null : parse(CONNECTOR, header, Iterator::next);
    }

    /** Returns a header's text, whichever header converter read it. */
    public static @Nullable String text(ConnectRecord<?> record, String name) {
        Header header = record.headers().lastWithName(name);
        Object value = header == null ? null : header.value();
        if (value instanceof byte[] bytes) {
            return new String(bytes, UTF_8);
        }
        return value == null ? null : value.toString();
    }

    /** Writes a header as the format's number and the URL-encoded parts, separated by slashes. */
    static String join(List<?> parts) {
        return parts.stream()
                .map(part -> URLEncoder.encode(part.toString(), UTF_8))
                .collect(Collectors.joining("/", FORMAT + "/", ""));
    }

    /** Reads what {@link #join} wrote. The parser must take every part, and no more. */
    static <T> T parse(String name, String header, Function<Iterator<String>, T> parser) {
        Iterator<String> parts = Stream.of(header.split("/", -1))
                .map(part -> URLDecoder.decode(part, UTF_8))
                .iterator();
        try {
            T parsed = parts.next().equals(FORMAT) ? parser.apply(parts) : null;
            if (parsed == null || parts.hasNext()) {
                throw new IllegalArgumentException("not format " + FORMAT);
            }
            return parsed;
        } catch (IllegalArgumentException | NoSuchElementException e) {
            throw unreadable(name, e);
        }
    }

    static DataException unreadable(String header, RuntimeException cause) {
        return new DataException(
                "The header " + header + " cannot be read. Use the same header.converter on both sides, and a sink no"
                        + " older than the source.",
                cause);
    }
}
