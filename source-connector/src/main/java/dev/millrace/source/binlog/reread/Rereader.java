package dev.millrace.source.binlog.reread;

import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.ReaderFindings;
import dev.millrace.source.binlog.change.TaskInbox;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.binlog.change.TaskMessage.Answer;
import dev.millrace.source.document.JoinedDocument;
import dev.millrace.source.emit.Backoff;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.mysql.connection.BinlogEnd;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.table.ColumnSettings;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.mysql.table.SchemaChangedException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves read requests one after another, on a thread and a connection of its own. A chunk may take more of both. */
public final class Rereader {
    private static final Logger LOG = LoggerFactory.getLogger(Rereader.class);
    private static final long IDLE_SECONDS = 60;

    private final BlockingQueue<ReadRequest> reads = new LinkedBlockingQueue<>();
    private final Backoff backoff = new Backoff();
    /** The last read of these tables met a lock. A probe finds out sooner than a read whether it is still held. */
    private final Set<TableId> locked = new HashSet<>();

    private final MySqlEndpoint endpoint;
    private final ReadSession session;
    private final RereadQuery query;
    private final ChunkSplitter splitter;
    private final ParallelChunkReader chunks;
    private final TaskInbox inbox;
    private final ReaderFindings findings;

    /** A chunk takes up to {@code threads} SELECTs at once, each of up to {@code selectRows}. */
    public Rereader(
            MySqlEndpoint endpoint,
            ColumnSettings columns,
            int threads,
            int selectRows,
            TaskInbox inbox,
            ReaderFindings findings) {
        this.endpoint = endpoint;
        session = new ReadSession(endpoint, columns, false);
        query = new RereadQuery(session);
        splitter = new ChunkSplitter(threads, selectRows);
        chunks = new ParallelChunkReader(query, () -> new ReadSession(endpoint, columns, false), splitter);
        this.inbox = inbox;
        this.findings = findings;
    }

    public void submit(ReadRequest read) {
        reads.add(read);
    }

    public void run() throws InterruptedException {
        try {
            while (true) {
                long idleSince = ParallelChunkReader.steadyMillis();
                ReadRequest read = reads.poll(IDLE_SECONDS, TimeUnit.SECONDS);
                splitter.idled(ParallelChunkReader.steadyMillis() - idleSince);
                chunks.closeIfUnused();
                if (read == null) {
                    session.close();
                } else {
                    inbox.post(answer(read));
                }
            }
        } finally {
            chunks.close();
            session.close();
        }
    }

    /** Ends a query that is waiting. Another thread calls this after it has interrupted the re-read thread. */
    public void abort() {
        session.abort();
        chunks.abort();
    }

    private Answer answer(ReadRequest read) throws InterruptedException {
        try {

            if (!query.isOnServerOf(read)) {
                return reconnectLater(
                        read, endpoint + " led to another server than the one whose binlog is being read.");
            }
            if (!read.barrier().await(session.connection())) {
                return new TaskMessage.TryLater();
            }
            if (isStillLocked(read)) {
                return new TaskMessage.Locked();
            }
            Answer rows = read instanceof ReadRequest.OfChunk chunk
                    ? chunks.read(chunk)
                    : query.keys((ReadRequest.OfKeys) read);
            if (session.server().gtids()) {
                findings.sawUpTo(
                        BinlogEnd.of(session.connection(), session.server()).gtids());
            }
            backoff.reset();
            return rows;
        } catch (SchemaChangedException e) {
            findings.suspect(e.table());
            session.renewGrants();
            return new TaskMessage.TryLater();
        } catch (SQLException e) {
            if (TableProbe.isLockTimeout(e)) {
                locked.addAll(RereadQuery.tablesOf(read));
                return new TaskMessage.Locked();
            } else if (TableProbe.answerIn(e).isPresent()) {
                RereadQuery.tablesOf(read).forEach(findings::suspect); // The binlog thread reports the cause.
                LOG.warn("Will try again to read {}: {}", read.table().id(), e.getMessage());
                session.renewGrants();
                return new TaskMessage.TryLater();
            }
            if (!MySqlErrors.isTransient(e)
                    && read.table() instanceof JoinedDocument document
                    && document.hasStatement()) {
                String message = document.id() + " is not renewed until its statement gives a result again. "
                        + MySqlErrors.message(e);
                return new TaskMessage.Refused(new TableTrouble(TableTrouble.Kind.UNUSABLE, message));
            } else if (!MySqlErrors.isTransient(e)) {
                throw new ConnectException("Cannot read " + read.table().id() + ": " + e.getMessage(), e);
            }
            return reconnectLater(read, e.getMessage());
        }
    }

    private Answer reconnectLater(ReadRequest read, @Nullable String cause) throws InterruptedException {
        LOG.warn("Will try again to read {}: {}", read.table().id(), cause);
        session.close();
        backoff.pause();
        return new TaskMessage.TryLater();
    }

    private boolean isStillLocked(ReadRequest read) throws SQLException {
        for (TableId table : RereadQuery.tablesOf(read)) {
            if (locked.contains(table) && TableProbe.access(session.connection(), table) == TableAccess.LOCKED) {
                return true;
            }
            locked.remove(table);
        }
        return false;
    }
}
