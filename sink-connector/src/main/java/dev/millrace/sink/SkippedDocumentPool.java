package dev.millrace.sink;

import dev.millrace.core.Origin;
import dev.millrace.sink.flow.SkippedDocuments;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Lets a task's partitions share one set of skipped documents for each pass, since a dense bitmap is the smallest. */
final class SkippedDocumentPool {
    private final AtomicLong bytes = new AtomicLong();
    private final Map<PassId, Shared> byPass = new HashMap<>();

    private record PassId(Origin table, long below) {}

    private record Shared(SkippedDocuments documents, AtomicInteger users) {}

    SkippedDocuments acquire(Origin table, long below) {
        Shared shared = byPass.computeIfAbsent(
                new PassId(table, below), unused -> new Shared(new SkippedDocuments(bytes), new AtomicInteger()));
        shared.users.incrementAndGet();
        return shared.documents;
    }

    void release(Origin table, long below) {
        PassId id = new PassId(table, below);
        Shared shared = Objects.requireNonNull(byPass.get(id));
        if (shared.users.decrementAndGet() == 0) {
            byPass.remove(id);
            shared.documents.release();
        }
    }
}
