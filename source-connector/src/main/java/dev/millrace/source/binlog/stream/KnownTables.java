package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.merge.StoredTableStates;
import dev.millrace.source.document.DocumentDefinition;
import dev.millrace.source.mysql.connection.TableId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What the binlog thread knows of the tables. It starts from the offset and survives reconnections. */
public final class KnownTables {
    /** Every table that was announced to the task's thread has an entry here. */
    final Map<TableId, Long> fingerprints = new HashMap<>();

    /** Only tables whose schema is certain have an outline. */
    final Map<TableId, String> outlines = new HashMap<>();

    final Map<TableId, Long> documentFingerprints = new HashMap<>();
    final Map<TableId, Long> creationTimes = new HashMap<>();
    /** These tables have not been seen since the position was lost or the server changed. */
    final Set<TableId> unconfirmed = new HashSet<>();
    /** These documents were held at the stored position. */
    final Set<TableId> heldDocuments = new HashSet<>();

    private Predicate<TableId> released;

    /** {@code released} matches the tables of a new re-read request, which count as gone if they are missing. */
    public KnownTables(StoredTableStates stored, Predicate<TableId> released) {
        this.released = released;
        creationTimes.putAll(stored.creationTimes());
        stored.byId().forEach((id, table) -> {
            boolean isDocument = DocumentDefinition.isDocument(id);
            (isDocument ? documentFingerprints : fingerprints).put(id, table.fingerprint());
            if (!table.outline().isEmpty()) {
                outlines.put(id, table.outline());
            }
            if (table.isHeld()) {
                (isDocument ? heldDocuments : unconfirmed).add(id);
            }
        });
    }

    /** {@code continuous} means that the binlog resumes at the stored position, on the same server. */
    void beginConnection(boolean continuous) {
        if (!continuous) {
            unconfirmed.addAll(fingerprints.keySet());
        }
        unconfirmed.removeIf(released);
    }

    boolean isReleased(TableId id) {
        return released.test(id);
    }

    /** A request counts once, so it must not release a table that a later change of server leaves missing. */
    void endRequest() {
        released = table -> false;
        heldDocuments.clear();
    }
}
