package dev.millrace.core;

import java.util.Iterator;
import java.util.List;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * What a marker says: the documents of its origin that came through its Kafka partition with a seq under
 * {@code below} are gone.
 *
 * @param partitions how many partitions get a marker of their own; the one on partition 0 also covers all
 *     partitions from this number up
 */
public record Sweep(long below, int partitions) {
    /** Returns null unless the record is a marker. */
    public static @Nullable Sweep of(ConnectRecord<?> record) {
        String header = HeaderNames.text(record, HeaderNames.SWEEP);
        return header == null ? null : HeaderNames.parse(HeaderNames.SWEEP, header, Sweep::parse);
    }

    public void addTo(Headers headers) {
        headers.addString(HeaderNames.SWEEP, HeaderNames.join(List.of(below, partitions)));
    }

    /** Whether this marker, met on one partition, covers a document that came through another. */
    public boolean covers(int markerPartition, int documentPartition) {
        return documentPartition == markerPartition || (markerPartition == 0 && documentPartition >= partitions);
    }

    private static Sweep parse(Iterator<String> parts) {
        Sweep sweep = new Sweep(Long.parseLong(parts.next()), Integer.parseInt(parts.next()));
        if (sweep.below < 0 || sweep.partitions < 0) {
            throw new IllegalArgumentException("a negative number");
        }
        return sweep;
    }
}
