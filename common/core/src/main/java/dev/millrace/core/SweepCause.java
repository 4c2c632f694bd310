package dev.millrace.core;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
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
    /** The cause of a marker from an older source, which sends no such header. */
    public static final SweepCause UNKNOWN =
            new SweepCause(Kind.PASS, "a pass, a TRUNCATE or a DROP", "", 0, List.of());

    public enum Kind {
        /** The table was truncated or dropped, so all of its older documents are known to be gone. */
        EMPTIED,
        /** A pass has sent every row. */
        PASS,
        /** A pass has sent every row, and has let the sink skip those whose documents are right already. */
        SKIPPING_PASS,
        /** An operator asked for the pass, and so vouches that the source reads the right server. */
        REQUESTED_PASS,
        /** Some of the pass's rows may not have reached Kafka. */
        INCOMPLETE_PASS
    }

    /** Kafka offsets from {@code first} up to {@code end}, which is not included. */
    public record OffsetRange(long first, long end) {}

    public static SweepCause of(ConnectRecord<?> marker) {
        String header = HeaderNames.text(marker, HeaderNames.SWEEP_CAUSE);
        return header == null ? UNKNOWN : HeaderNames.parse(HeaderNames.SWEEP_CAUSE, header, SweepCause::parse);
    }

    public void addTo(Headers headers) {
        List<Object> parts = new ArrayList<>(List.of(kind.name(), reason, connector, doubtBelow));
        ranges.forEach(range -> parts.addAll(List.of(range.first, range.end)));
        headers.addString(HeaderNames.SWEEP_CAUSE, HeaderNames.join(parts));
    }

    private static SweepCause parse(Iterator<String> parts) {
        Kind kind = Kind.valueOf(parts.next());
        String reason = parts.next();
        String connector = parts.next();
        long doubtBelow = Long.parseLong(parts.next());
        List<OffsetRange> ranges = new ArrayList<>();
        while (parts.hasNext()) {
            ranges.add(new OffsetRange(Long.parseLong(parts.next()), Long.parseLong(parts.next())));
        }
        return new SweepCause(kind, reason, connector, doubtBelow, ranges);
    }
}
