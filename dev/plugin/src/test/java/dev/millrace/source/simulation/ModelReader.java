package dev.millrace.source.simulation;

import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.ReaderFindings;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.binlog.change.TaskMessage.Answer;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.ModelTables;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;

/** Serves reads from the model, behind an exact barrier or, like MySQL without GTIDs, by naming unsettled keys. */
record ModelReader(ModelDatabase database, ReaderFindings findings, Random random, boolean exactBarrier, Flaw flaw) {
    Answer answer(ReadRequest read) {
        TableId table = read.table().id();
        ModelDatabase.Content content = database.committed(table);
        if (!content.exists()
                || database.isHidden(table)
                || ModelTables.of(table, content.layout()).fingerprint()
                        != read.table().fingerprint()) {
            findings.suspect(table);
            return new TaskMessage.TryLater();
        }
        if (exactBarrier
                && flaw != Flaw.NO_BARRIER
                && !database.hasCommitted(read.barrier().point())) {
            return new TaskMessage.TryLater();
        }
        if (read instanceof ReadRequest.OfKeys keys) {
            int count = 1 + random.nextInt(keys.keys().size());
            return rows(
                    table,
                    keys.keys().stream().limit(count).map(ModelTables::number).toList(),
                    TaskMessage.KeysExtent.first(count, keys.keys()));
        }
        ReadRequest.OfChunk chunk = (ReadRequest.OfChunk) read;
        int from = chunk.after() == null ? 0 : Integer.parseInt(chunk.after()) + 1;
        int to = Math.min(ModelDatabase.KEYS, from + chunk.maxRows());
        return rows(
                table,
                IntStream.range(from, to).boxed().toList(),
                new TaskMessage.ChunkExtent(Integer.toString(to - 1), to == ModelDatabase.KEYS, -1));
    }

    private Answer rows(TableId table, List<Integer> keys, TaskMessage.Extent extent) {
        Map<Integer, Integer> clean = database.committed(table).rows();
        Map<Integer, Integer> dirty = exactBarrier || flaw == Flaw.NO_BARRIER
                ? clean
                : database.latest(table).rows();
        List<RowKey> unsettled = keys.stream()
                .filter(key -> !Objects.equals(clean.get(key), dirty.get(key)))
                .map(ModelTables::key)
                .toList();
        return new TaskMessage.Rows(
                keys.stream()
                        .filter(clean::containsKey)
                        .map(key -> ModelTables.image(key, clean.get(key)))
                        .toList(),
                unsettled,
                extent);
    }
}
