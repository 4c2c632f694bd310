package dev.millrace.source.cascade;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import dev.millrace.source.table.Key;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Child rows that the log has written lately, and so a snapshot may lack, by the parent that they point at. */
final class RecentRows {
    private static final long SPAN_NANOS = 1_000_000_000L;
    /** Well over a snapshot's age and any time for which a logged commit is held up. */
    private static final long KEEP_NANOS = 60 * SPAN_NANOS;

    private static final long MAX_BYTES = 16 << 20;
    private static final int ENTRY_BYTES = 200;
    private static final String ANY_PARENT = "*";
    private static final Pattern PRINTABLE_ASCII = Pattern.compile("[ -~]*");
    private static final Pattern PUNCTUATION = Pattern.compile("[^a-z0-9]");

    private final Deque<Span> spans = new ArrayDeque<>();
    private long bytes;
    private long completeSince = System.nanoTime();

    /** A null {@code parent} is an unknown one. */
    void add(Lane lane, @Nullable Key parent, Key value) {
        long now = System.nanoTime();
        if (spans.isEmpty() || now - spans.getLast().began > SPAN_NANOS) {
            spans.add(new Span(now));
        }
        Span span = spans.getLast();
        span.lanes
                .computeIfAbsent(lane, unused -> new HashMap<>())
                .computeIfAbsent(bucket(parent), unused -> new ArrayList<>(1))
                .add(value);
        span.lastAdded = now;
        span.bytes += ENTRY_BYTES + value.json().length;
        bytes += ENTRY_BYTES + value.json().length;
        trim(now);
    }

    /** The values for these parents, and perhaps some more. */
    Set<Key> find(Lane lane, Collection<Key> parents) {
        trim(System.nanoTime());
        Set<String> buckets = new HashSet<>();
        parents.forEach(parent -> buckets.add(bucket(parent)));
        boolean all = !buckets.add(ANY_PARENT);
        Set<Key> found = new HashSet<>();
        for (Span span : spans) {
            Map<String, List<Key>> byBucket = span.lanes.getOrDefault(lane, Map.of());
            (all ? byBucket.keySet() : buckets)
                    .forEach(bucket -> found.addAll(byBucket.getOrDefault(bucket, List.of())));
        }
        return found;
    }

    /** Whether nothing that was added after this moment has been forgotten. */
    boolean reachesBackTo(long nanos) {
        return nanos - completeSince >= 0;
    }

    private void trim(long now) {
        while (!spans.isEmpty() && (bytes > MAX_BYTES || now - spans.getFirst().lastAdded > KEEP_NANOS)) {
            Span oldest = spans.removeFirst();
            bytes -= oldest.bytes;
            completeSince = oldest.lastAdded;
        }
    }

    /** Values that some collation takes for equal share a bucket. Beyond ASCII, any two may be. */
    private static String bucket(@Nullable Key parent) {
        if (parent == null) {
            return ANY_PARENT;
        }
        StringBuilder text = new StringBuilder();
        try {
            for (JsonNode value : Json.MAPPER.readTree(parent.json())) {
                text.append(value.asText());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (!PRINTABLE_ASCII.matcher(text).matches()) {
            return ANY_PARENT;
        }
        String letters =
                PUNCTUATION.matcher(text.toString().toLowerCase(Locale.ROOT)).replaceAll("");
        return letters.replace('j', 'i').replace('y', 'i').replace('v', 'u').replace('w', 'u');
    }

    /** What is noted under one foreign key. {@code onward} is the key whose parent columns are noted, if any. */
    record Lane(Link link, Noted noted, @Nullable Link onward) {
        static Lane keys(Link link) {
            return new Lane(link, Noted.CHILD_KEY, null);
        }

        static Lane onward(Link link, Link onward) {
            return new Lane(link, Noted.PARENT_COLUMNS, onward);
        }

        static Lane formerParents(Link link) {
            return new Lane(link, Noted.FORMER_PARENT, null);
        }
    }

    enum Noted {
        CHILD_KEY,
        PARENT_COLUMNS,
        FORMER_PARENT
    }

    private static final class Span {
        final long began;
        final Map<Lane, Map<String, List<Key>>> lanes = new HashMap<>();
        long lastAdded;
        long bytes;

        Span(long began) {
            this.began = began;
        }
    }
}
