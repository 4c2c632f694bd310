package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.merge.StoredTableStates;
import dev.millrace.source.document.DocumentDefinition;
import dev.millrace.source.mysql.connection.TableId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What the log's thread knows of the tables. It begins as the offset has it, and outlives connections. */
public final class KnownTables {
    /** Has every table that was announced to the task's thread. */
    final Map<TableId, Long> fingerprints = new HashMap<>();

    final Map<TableId, Long> documentFingerprints = new HashMap<>();
    final Map<TableId, Long> creationTimes = new HashMap<>();
    /** Tables that have not been seen since the position was lost or the server changed. */
    final Set<TableId> unconfirmed = new HashSet<>();
    /** Documents that were held at the stored position. */
    final Set<TableId> heldDocuments = new HashSet<>();

    private Predicate<TableId> released;

    /** {@code released} matches the tables that a new re-read request names. If those are missing, they count as gone. */
    public KnownTables(StoredTableStates stored, Predicate<TableId> released) {
        this.released = released;
        creationTimes.putAll(stored.creationTimes());
        stored.byId().forEach((id, table) -> {
            boolean isDocument = DocumentDefinition.isDocument(id);
            (isDocument ? documentFingerprints : fingerprints).put(id, table.fingerprint());
            if (table.isHeld()) {
                (isDocument ? heldDocuments : unconfirmed).add(id);
            }
        });
    }

    /** {@code continuous} says that the log goes on from the stored position, on the server that it was taken on. */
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
