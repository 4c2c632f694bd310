package dev.millrace.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.header.Headers;

/**
 * Why a marker was sent, and what a sink needs to know to decide whether its sweep is safe. It travels in a header of
 * its own, beside the {@link Sweep}.
 *
 * @param reason words for the log
 * @param connector the name of the source connector, which tells two sources with one topic prefix apart
 * @param doubtBelow documents with a lower seq were written before the source lost its position or changed its server
 * @param ranges for a pass, where its records lie in each partition of the topic, by partition number
 */
public record SweepCause(Kind kind, String reason, String connector, long doubtBelow, List<OffsetRange> ranges) {
    /** For a marker of format 1, which does not give its cause. */
    public static final SweepCause UNKNOWN =
            new SweepCause(Kind.PASS, "a pass, a TRUNCATE or a DROP", "", 0, List.of());

    private static final String VERSION = "1";
    private static final int FIXED_PARTS = 5;

    public enum Kind {
        /** The table was truncated or dropped, so all of its older documents are known to be gone. */
        EMPTIED,
        /** A pass has sent every row. */
        PASS,
        /** An operator asked for the pass, and so vouches that the source reads the right server. */
        REQUESTED_PASS,
        /** Some of the pass's rows may not have reached Kafka. */
        INCOMPLETE_PASS
    }

    /** Kafka offsets from {@code first} up to {@code end}, which is not included. */
    public record OffsetRange(long first, long end) {}

    public static SweepCause of(ConnectRecord<?> marker) {
        String header = HeaderNames.text(marker, HeaderNames.SWEEP_CAUSE);
        if (header == null) {
            return UNKNOWN;
        }
        try {
            return parse(header.split("/", -1));
        } catch (IllegalArgumentException e) {
            throw HeaderNames.unreadable(HeaderNames.SWEEP_CAUSE, e);
        }
    }

    public void addTo(Headers headers) {
        StringJoiner text = new StringJoiner("/")
                .add(VERSION)
                .add(kind.name())
                .add(URLEncoder.encode(reason, UTF_8))
                .add(URLEncoder.encode(connector, UTF_8))
                .add(Long.toString(doubtBelow));
        ranges.forEach(range -> text.add(range.first + "/" + range.end));
        headers.addString(HeaderNames.SWEEP_CAUSE, text.toString());
    }

    private static SweepCause parse(String[] parts) {
        if (parts.length < FIXED_PARTS || (parts.length - FIXED_PARTS) % 2 != 0 || !parts[0].equals(VERSION)) {
            throw new IllegalArgumentException("not format " + VERSION);
        }
        List<OffsetRange> ranges = new ArrayList<>();
        for (int i = FIXED_PARTS; i < parts.length; i += 2) {
            ranges.add(new OffsetRange(Long.parseLong(parts[i]), Long.parseLong(parts[i + 1])));
        }
        return new SweepCause(
                Kind.valueOf(parts[1]),
                URLDecoder.decode(parts[2], UTF_8),
                URLDecoder.decode(parts[3], UTF_8),
                Long.parseLong(parts[4]),
                ranges);
    }
}
