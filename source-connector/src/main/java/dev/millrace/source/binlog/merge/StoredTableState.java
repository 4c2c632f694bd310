package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.TableTrouble;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table's state as the offset stores it.
 *
 * @param fingerprint identifies its schema at the offset's position; 0 if that is unknown or the table is gone
 * @param partitions one more than the highest Kafka partition that its records have gone to
 * @param wanted the reason for a queued pass that has not begun
 * @param sweepBelow the bound of a sweep whose markers Kafka has yet to acknowledge, or 0
 * @param sweepState what its markers will say besides their bound
 * @param keys rows that have yet to be read again
 * @param trouble why it cannot be read for now
 * @param outline describes its schema, so that a migration that changes no value costs no pass; "" if unknown
 */
public record StoredTableState(
        long fingerprint,
        int partitions,
        @Nullable RereadReason wanted,
        @Nullable PassProgress pass,
        long sweepBelow,
        String sweepState,
        List<RowKey> keys,
        @Nullable TableTrouble trouble,
        String outline) {
    public static final StoredTableState NEW = new StoredTableState(0, 0, null, null, 0, "", List.of(), null);

    public StoredTableState(
            long fingerprint,
            int partitions,
            @Nullable RereadReason wanted,
            @Nullable PassProgress pass,
            long sweepBelow,
            String sweepState,
            List<RowKey> keys,
            @Nullable TableTrouble trouble) {
        this(fingerprint, partitions, wanted, pass, sweepBelow, sweepState, keys, trouble, "");
    }

    /** Whether the table has been missing since the position was lost or the server changed. */
    public boolean isHeld() {
        return trouble != null && trouble.kind() == TableTrouble.Kind.MISSING;
    }

    public boolean isSettled() {
        return fingerprint != 0 && wanted == null && pass == null && sweepBelow == 0 && keys.isEmpty();
    }
}
