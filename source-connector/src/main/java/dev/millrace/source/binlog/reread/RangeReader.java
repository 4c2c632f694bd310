package dev.millrace.source.binlog.reread;

import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.mysql.table.ReadSession;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A further thread and connection, which selects one range of a chunk at a time. */
final class RangeReader implements AutoCloseable {
    private final ReadSession session;
    private final RereadQuery query;
    private final ExecutorService thread;
    private @Nullable Future<SelectedRange> latest;

    RangeReader(ReadSession session, String name) {
        this.session = session;
        query = new RereadQuery(session);
        thread = Executors.newSingleThreadExecutor(work -> {
            Thread made = new Thread(work, name);
            made.setDaemon(true);
            return made;
        });
    }

    /** The connection may lead elsewhere than the first one, so it waits for the barrier itself. */
    Future<SelectedRange> select(ReadRequest.OfChunk range, @Nullable String upTo) {
        if (latest != null) {
            latest.cancel(false); // Its chunk has ended without it.
        }
        latest = thread.submit(() -> {
            if (!query.isOnServerOf(range) || !range.barrier().await(session.connection())) {
                throw new SQLException("The connection does not see all that the binlog has shown.");
            }
            return query.range(range, upTo);
        });
        return latest;
    }

    /** Ends a query that is waiting. Any thread may call this. */
    void abort() {
        session.abort();
    }

    @Override
    public void close() {
        if (latest != null && latest.cancel(false)) {
            abort();
        }
        thread.execute(session::close);
        thread.shutdown();
    }
}
