package dev.millrace.source.simulation;

import dev.millrace.core.Envelope;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.Stamp;
import dev.millrace.core.Sweep;
import dev.millrace.source.server.TableId;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** What a sink owes to the source's records. It forgets a delete's version at once, the worst that can happen. */
final class ModelIndex {
    private final Map<String, Map<Integer, Document>> byTable = new HashMap<>();

    void apply(SourceRecord record, int partition) {
        if (record.headers().lastWithName(HeaderNames.HEARTBEAT) != null) {
            return;
        }
        Stamp stamp = Stamp.of(record);
        Map<Integer, Document> documents =
                byTable.computeIfAbsent(stamp.origin().table(), unused -> new HashMap<>());
        Sweep sweep = Sweep.of(record);
        if (sweep != null) {
            documents.values().removeIf(old -> old.seq < sweep.below() && sweep.covers(partition, old.partition));
            return;
        }
        Struct after = (Struct) Envelope.field(record.value(), Envelope.AFTER);
        Document fresh = after == null ? null : new Document(after.getInt32("v"), stamp.seq(), partition);
        documents.compute(
                ((Struct) record.key()).getInt32("id"),
                (id, old) -> old != null && old.seq > stamp.seq() ? old : fresh);
    }

    Map<Integer, Integer> rows(TableId table) {
        Map<Integer, Integer> rows = new TreeMap<>();
        byTable.getOrDefault(table.table(), Map.of()).forEach((id, document) -> rows.put(id, document.value));
        return rows;
    }

    private record Document(int value, long seq, int partition) {}
}
