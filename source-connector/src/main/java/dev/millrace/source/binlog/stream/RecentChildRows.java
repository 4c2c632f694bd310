package dev.millrace.source.binlog.stream;

import dev.millrace.source.emit.RowKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Recently written child rows, which a snapshot may lack. They are indexed only when a cascade asks for them. */
final class RecentChildRows {
    private static final long SPAN_NANOS = 1_000_000_000L;
    /** Rows are kept for much longer than a snapshot lives. */
    private static final long KEEP_NANOS = 60 * SPAN_NANOS;

    private static final long MAX_BYTES = 16 << 20;
    private static final long SPAN_BYTES = MAX_BYTES / 16;
    private static final int ROW_BYTES = 40;
    private static final int INDEX_BYTES = 120;

    private final Deque<Span> spans = new ArrayDeque<>();
    private long bytes;
    private long completeSince;

    RecentChildRows(long nowNanos) {
        completeSince = nowNanos;
    }

    void add(TableNode table, RowKey row, long nowNanos) {
        if (spans.isEmpty() || nowNanos - spans.getLast().began > SPAN_NANOS || spans.getLast().bytes > SPAN_BYTES) {
            spans.add(new Span(nowNanos));
        }
        Span span = spans.getLast();
        span.unindexed.computeIfAbsent(table, unused -> new ArrayList<>()).add(row);
        span.lastAdded = nowNanos;
        // The buckets together are about as long as the row.
        long cost = ROW_BYTES + 2L * row.json().length + (long) INDEX_BYTES * table.toParents.size();
        span.bytes += cost;
        bytes += cost;
        trim(nowNanos);
    }

    /** Returns the rows that have referred to these parents, and perhaps some more. */
    Set<RowKey> find(ForeignKeyEdge edge, Collection<ColumnValues> parents, long nowNanos) {
        trim(nowNanos);
        Set<String> buckets = new HashSet<>();
        parents.forEach(parent -> buckets.add(parent.bucket()));
        boolean all = !buckets.add(ColumnValues.ANY);
        Set<RowKey> found = new HashSet<>();
        for (Span span : spans) {
            Map<String, List<RowKey>> byBucket = span.index(edge);
            for (String bucket : all ? byBucket.keySet() : buckets) {
                found.addAll(byBucket.getOrDefault(bucket, List.of()));
            }
        }
        return found;
    }

    /** Whether all rows that were added after this moment are still here. */
    boolean reachesBackTo(long nanos) {
        return nanos - completeSince >= 0;
    }

    private void trim(long now) {
        while (!spans.isEmpty() && (bytes > MAX_BYTES || now - spans.getFirst().lastAdded > KEEP_NANOS)) {
            Span oldest = spans.removeFirst();
            bytes -= oldest.bytes;
            completeSince = oldest.lastAdded + 1;
        }
    }

    private static final class Span {
        final long began;
        final Map<TableNode, List<RowKey>> unindexed = new HashMap<>();
        final Map<ForeignKeyEdge, Map<String, List<RowKey>>> indexes = new HashMap<>();
        long lastAdded;
        long bytes;

        Span(long began) {
            this.began = began;
        }

        Map<String, List<RowKey>> index(ForeignKeyEdge wanted) {
            for (RowKey row : unindexed.getOrDefault(wanted.child, List.of())) {
                ColumnValues columns = ColumnValues.of(row);
                for (ForeignKeyEdge edge : wanted.child.toParents) {
                    ColumnValues parent = columns.pick(edge.inChild);
                    if (!parent.hasNull()) {
                        indexes.computeIfAbsent(edge, unused -> new HashMap<>())
                                .computeIfAbsent(parent.bucket(), unused -> new ArrayList<>(1))
                                .add(row);
                    }
                }
            }
            unindexed.remove(wanted.child);
            return indexes.getOrDefault(wanted, Map.of());
        }
    }
}
