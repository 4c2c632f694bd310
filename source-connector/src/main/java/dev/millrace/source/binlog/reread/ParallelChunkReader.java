package dev.millrace.source.binlog.reread;

import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.TaskMessage.Rows;
import dev.millrace.source.binlog.reread.ChunkSplitter.Split;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.mysql.table.SchemaChangedException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a chunk as adjacent ranges of keys on several connections, since MySQL runs a query on one thread. All ranges
 * are selected after the request's barrier and make one answer, so the task sees an ordinary chunk with one cursor. The
 * chunk ends at the first range that is cut short or fails.
 */
final class ParallelChunkReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ParallelChunkReader.class);
    private static final long KEEP_CONNECTIONS_MILLIS = 5_000;

    private final RereadQuery query;
    private final Supplier<ReadSession> sessions;
    private final ChunkSplitter splitter;
    private final List<RangeReader> others = new CopyOnWriteArrayList<>();
    private long usedAt;

    /** {@code query} reads the first range on the caller's thread, and only its failures are thrown. */
    ParallelChunkReader(RereadQuery query, Supplier<ReadSession> sessions, ChunkSplitter splitter) {
        this.query = query;
        this.sessions = sessions;
        this.splitter = splitter;
    }

    static long steadyMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    /** A pass's first chunk is never split, so a small table takes one connection. */
    Rows read(ReadRequest.OfChunk chunk) throws SQLException, SchemaChangedException, InterruptedException {
        return read(
                chunk,
                chunk.after() == null
                        ? splitter.whole(chunk.maxRows())
                        : splitter.split(chunk.table(), chunk.maxRows(), steadyMillis()));
    }

    Rows read(ReadRequest.OfChunk chunk, Split split)
            throws SQLException, SchemaChangedException, InterruptedException {
        long start = steadyMillis();
        String firstEnd = split.ranges() > 1 ? query.cursorAfter(chunk, chunk.after(), split.rows()) : null;
        List<Future<SelectedRange>> running = new ArrayList<>();
        for (String after = firstEnd; after != null; ) {
            boolean isLast = running.size() + 2 == split.ranges();
            String upTo = isLast ? null : query.cursorAfter(chunk, after, split.rows());
            ReadRequest.OfChunk range = chunk.from(after, upTo == null ? split.rows() : split.maxRows());
            running.add(other(running.size()).select(range, upTo));
            after = upTo;
        }
        SelectedRange all = query.range(chunk.from(chunk.after(), split.maxRows()), firstEnd);
        splitter.weighed(
                chunk.table(), all.reachesBound() ? split.rows() : all.rows().size(), all.bytes());
        try {
            for (int i = 0; i < running.size() && all.reachesBound(); i++) {
                all = all.followedBy(running.get(i).get());
            }
        } catch (ExecutionException e) {
            LOG.info("Reading {} on one connection for now: {}", chunk.table().id(), String.valueOf(e.getCause()));
            splitter.rest(steadyMillis());
            close();
        }
        splitter.timed(all.rows().size(), steadyMillis() - start);
        return query.answer(chunk, all);
    }

    /** Gives up the further connections once no chunk needs them. */
    void closeIfUnused() {
        if (!others.isEmpty() && steadyMillis() - usedAt >= KEEP_CONNECTIONS_MILLIS) {
            close();
        }
    }

    /** Ends the queries that are waiting. Any thread may call this. */
    void abort() {
        others.forEach(RangeReader::abort);
    }

    @Override
    public void close() {
        others.forEach(RangeReader::close);
        others.clear();
    }

    private RangeReader other(int index) {
        usedAt = steadyMillis();
        if (index == others.size()) {
            others.add(new RangeReader(sessions.get(), Thread.currentThread().getName() + "-" + (index + 1)));
        }
        return others.get(index);
    }
}
