package dev.millrace.source.simulation;

import dev.millrace.source.binlog.change.Message;
import dev.millrace.source.binlog.change.Message.Answer;
import dev.millrace.source.binlog.change.Read;
import dev.millrace.source.binlog.change.ReaderNotes;
import dev.millrace.source.emit.Key;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.ModelTables;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;

/** Serves reads from the model, behind an exact barrier or, like MySQL without GTIDs, by naming unsettled keys. */
record ModelReader(ModelDatabase database, ReaderNotes notes, Random random, boolean exactBarrier, Flaw flaw) {

    Answer answer(Read read) {
        TableId table = read.table().id();
        ModelDatabase.Content content = database.committed(table);
        if (!content.exists()
                || database.isHidden(table)
                || ModelTables.of(table, content.layout()).fingerprint()
                        != read.table().fingerprint()) {
            notes.suspect(table);
            return new Message.TryLater();
        }
        if (exactBarrier
                && flaw != Flaw.NO_BARRIER
                && !database.hasCommitted(read.barrier().point())) {
            return new Message.TryLater();
        }
        if (read instanceof Read.OfKeys keys) {
            int count = 1 + random.nextInt(keys.keys().size());
            return rows(
                    table,
                    keys.keys().stream().limit(count).map(ModelTables::number).toList(),
                    Message.Keys.first(count, keys.keys()));
        }
        Read.OfChunk chunk = (Read.OfChunk) read;
        int from = chunk.after() == null ? 0 : Integer.parseInt(chunk.after()) + 1;
        int to = Math.min(ModelDatabase.KEYS, from + chunk.maxRows());
        return rows(
                table,
                IntStream.range(from, to).boxed().toList(),
                new Message.UpTo(Integer.toString(to - 1), to == ModelDatabase.KEYS, -1));
    }

    private Answer rows(TableId table, List<Integer> keys, Message.Extent extent) {
        Map<Integer, Integer> clean = database.committed(table).rows();
        Map<Integer, Integer> dirty = exactBarrier || flaw == Flaw.NO_BARRIER
                ? clean
                : database.latest(table).rows();
        List<Key> unsettled = keys.stream()
                .filter(key -> !Objects.equals(clean.get(key), dirty.get(key)))
                .map(ModelTables::key)
                .toList();
        return new Message.Rows(
                keys.stream()
                        .filter(clean::containsKey)
                        .map(key -> ModelTables.image(key, clean.get(key)))
                        .toList(),
                unsettled,
                extent);
    }
}
