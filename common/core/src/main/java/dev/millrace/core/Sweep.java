package dev.millrace.core;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * What a marker says: the documents of its origin that came through its Kafka partition with a seq under
 * {@code below} are gone.
 *
 * @param partitions how many partitions get a marker of their own; the one on partition 0 also speaks for all
 *     partitions from this number up
 */
public record Sweep(long below, int partitions) {
    private static final Pattern FORMAT = Pattern.compile("1/(\\d{1,19})/(\\d{1,10})");

    /** Null unless the record is a marker. */
    public static @Nullable Sweep of(ConnectRecord<?> record) {
        String header = HeaderNames.text(record, HeaderNames.SWEEP);
        if (header == null) {
            return null;
        }
        Matcher parts = FORMAT.matcher(header);
        try {
            if (!parts.matches()) {
                throw new IllegalArgumentException("not format 1");
            }
            return new Sweep(Long.parseLong(parts.group(1)), Integer.parseInt(parts.group(2)));
        } catch (IllegalArgumentException e) {
            throw HeaderNames.unreadable(HeaderNames.SWEEP, e);
        }
    }

    public void addTo(Headers headers) {
        headers.addString(HeaderNames.SWEEP, "1/" + below + "/" + partitions);
    }

    /** Whether this marker, met on one partition, speaks for a document that came through another. */
    public boolean covers(int markerPartition, int documentPartition) {
        return documentPartition == markerPartition || (markerPartition == 0 && documentPartition >= partitions);
    }
}
