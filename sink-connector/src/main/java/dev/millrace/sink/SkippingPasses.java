package dev.millrace.sink;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.millrace.core.Origin;
import dev.millrace.core.SeqStamp;
import dev.millrace.sink.flow.SkippedDocuments;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The passes of one partition in which unchanged documents are skipped. Each is kept from its first row until a commit
 * has passed its marker. The commit stores only where the oldest one begins, and {@link PassReplay} does the rest.
 */
final class SkippingPasses {
    /** A pass is given up after this long without a row or a marker. Should its marker come after all, it is held. */
    private static final long IDLE_MILLIS = Duration.ofDays(1).toMillis();

    private final SkippedDocumentPool pool;
    private final Map<Origin, NavigableMap<Long, Pass>> byTable = new HashMap<>();

    /** For each table, where the last pass began that this task has forgotten after its sweep. */
    private final Map<Origin, Long> forgotten = new HashMap<>();

    private Saved inherited;
    private long latestForgotten;
    private int latestForgottenTable;

    /**
     * What a commit stores.
     *
     * @param replayFrom the offset of the first row of the oldest open pass, or {@code finished} if there is none
     * @param finished the offset that the commit stands for; during a replay Kafka has a lower one
     * @param settings a hash of the settings that decide what a record's document is
     * @param forgottenPass where the latest of the forgotten passes began
     * @param forgottenTable a hash of that pass's table
     */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Saved(long replayFrom, long finished, int settings, long forgottenPass, int forgottenTable) {
        static final Saved NONE = new Saved(0, 0, 0, 0, 0);
    }

    /** What is known of the documents that a marker's pass has skipped. A source can send one marker twice. */
    enum Knowledge {
        WHOLE,
        SWEPT_ALREADY,
        UNCERTAIN
    }

    private static final class Pass {
        final SkippedDocuments documents;
        long firstOffset = Long.MAX_VALUE;
        long lastOffset;
        long lastMillis;
        long markerOffset = Long.MAX_VALUE;
        long markerSeq;

        Pass(SkippedDocuments documents) {
            this.documents = documents;
        }
    }

    SkippingPasses(SkippedDocumentPool pool, Saved inherited) {
        this.pool = pool;
        this.inherited = inherited;
        latestForgotten = inherited.forgottenPass;
        latestForgottenTable = inherited.forgottenTable;
    }

    /** A pass that began before the first record that the sink has ever read here may have lain in a deleted topic. */
    void noteRecord(long seq) {
        if (latestForgotten == 0) {
            latestForgotten = seq;
            inherited = new Saved(0, 0, 0, seq, 0);
        }
    }

    /** Notes a row of the pass that began at the seq {@code below}, and returns that pass's documents. */
    SkippedDocuments noteRow(Origin table, long below, long offset, long nowMillis) {
        Pass pass = byTable.computeIfAbsent(table, unused -> new TreeMap<>())
                .computeIfAbsent(below, unused -> new Pass(pool.acquire(table, below)));
        pass.firstOffset = Math.min(pass.firstOffset, offset);
        pass.lastOffset = offset;
        pass.lastMillis = nowMillis;
        return pass.documents;
    }

    /** A marker ends its own pass, and any earlier one that the source has given up. */
    void noteMarker(SeqStamp marker, long below, long offset) {
        for (Pass pass : of(marker.origin()).headMap(below, true).values()) {
            pass.markerOffset = offset;
            pass.markerSeq = marker.seq();
        }
    }

    /** A later pass counts too, since it may have met a row that has come back before this sweep runs. */
    List<SkippedDocuments> since(Origin table, long below) {
        return of(table).tailMap(below, true).values().stream()
                .map(pass -> pass.documents)
                .toList();
    }

    Knowledge knowledge(SeqStamp marker, long below) {
        Long own = forgotten.get(marker.origin());
        long last = own != null ? own : inherited.forgottenPass;
        if (last < below) {
            return Knowledge.WHOLE;
        } else if (own != null
                || inherited.forgottenTable == marker.origin().toString().hashCode()) {
            // A pass that lies after the marker was counted by a clock that has since been set right.
            return last > marker.seq() ? Knowledge.WHOLE : Knowledge.SWEPT_ALREADY;
        }
        // What is forgotten may be another table's. Only a later run of the source sends a part of a pass again.
        return below >= marker.run() && of(marker.origin()).containsKey(below) ? Knowledge.WHOLE : Knowledge.UNCERTAIN;
    }

    /** Forgets what lies from this offset on, because the partition is read again or its topic was recreated. */
    void rewind(long offset) {
        all().forEach(pass -> {
            pass.firstOffset = Math.min(pass.firstOffset, offset);
            pass.lastOffset = Math.min(pass.lastOffset, offset);
            pass.markerOffset = pass.markerOffset < offset ? pass.markerOffset : Long.MAX_VALUE;
        });
    }

    /** Forgets the passes that a commit at this offset no longer needs, and returns what that commit must store. */
    Saved saveAt(long offset, long replayFrom, int settings, long nowMillis, OffsetGaps gaps) {
        byTable.forEach((table, passes) -> passes.entrySet().removeIf(entry -> {
            Pass pass = entry.getValue();
            if (pass.markerOffset < offset) {
                noteForgotten(table, entry.getKey(), pass.markerSeq);
            } else if (pass.markerOffset == Long.MAX_VALUE && nowMillis - pass.lastMillis > IDLE_MILLIS) {
                gaps.miss(pass.lastOffset + 1);
            } else {
                return false;
            }
            pool.release(table, entry.getKey());
            return true;
        }));
        byTable.values().removeIf(Map::isEmpty);
        long from = all().mapToLong(pass -> pass.firstOffset).reduce(Math.min(offset, replayFrom), Math::min);
        return from == offset && latestForgotten == 0
                ? Saved.NONE
                : new Saved(from, offset, settings, latestForgotten, latestForgottenTable);
    }

    void release() {
        byTable.forEach((table, passes) -> passes.keySet().forEach(below -> pool.release(table, below)));
        byTable.clear();
    }

    private void noteForgotten(Origin table, long below, long markerSeq) {
        forgotten.merge(table, below, (earlier, unused) -> earlier > markerSeq ? below : Math.max(earlier, below));
        if (below > latestForgotten
                || (latestForgotten > markerSeq
                        && latestForgottenTable == table.toString().hashCode())) {
            latestForgotten = below;
            latestForgottenTable = table.toString().hashCode();
        }
    }

    private NavigableMap<Long, Pass> of(Origin table) {
        return byTable.getOrDefault(table, Collections.emptyNavigableMap());
    }

    private Stream<Pass> all() {
        return byTable.values().stream().flatMap(passes -> passes.values().stream());
    }
}
