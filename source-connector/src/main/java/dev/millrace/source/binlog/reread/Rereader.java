package dev.millrace.source.binlog.reread;

import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.ReaderFindings;
import dev.millrace.source.binlog.change.TaskInbox;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.binlog.change.TaskMessage.Answer;
import dev.millrace.source.document.JoinedDocument;
import dev.millrace.source.emit.Backoff;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.mysql.connection.BinlogEnd;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.table.ColumnSettings;
import dev.millrace.source.mysql.table.SchemaChangedException;
import dev.millrace.source.mysql.table.TableCatalog;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves reads one after another on a thread and a connection of its own. */
public final class Rereader {
    private static final Logger LOG = LoggerFactory.getLogger(Rereader.class);
    private static final long IDLE_SECONDS = 60;

    private final BlockingQueue<ReadRequest> reads = new LinkedBlockingQueue<>();
    private final Backoff backoff = new Backoff();
    /** Tables whose last read met a lock. A probe finds out sooner than a read whether they still are locked. */
    private final Set<TableId> locked = new HashSet<>();

    private final MySqlEndpoint endpoint;
    private final ColumnSettings shaping;
    private final TaskInbox inbox;
    private final ReaderFindings notes;
    private volatile @Nullable Session session;
    private long connectedAt;

    public Rereader(MySqlEndpoint endpoint, ColumnSettings shaping, TaskInbox inbox, ReaderFindings notes) {
        this.endpoint = endpoint;
        this.shaping = shaping;
        this.inbox = inbox;
        this.notes = notes;
    }

    public void submit(ReadRequest read) {
        reads.add(read);
    }

    public void run() throws InterruptedException {
        try {
            while (true) {
                ReadRequest read = reads.poll(IDLE_SECONDS, TimeUnit.SECONDS);
                if (read == null) {
                    disconnect();
                } else {
                    inbox.post(answer(read));
                }
            }
        } finally {
            disconnect();
        }
    }

    /** From another thread, after an interrupt: ends a query that is waiting. */
    public void abort() {
        Session current = session;
        if (current != null) {
            Jdbc.abort(current.connection);
        }
    }

    private Answer answer(ReadRequest read) throws InterruptedException {
        try {
            Session current = connected();
            if (!current.server.identity().equals(read.barrier().server().identity())) {
                throw new OtherServerException(endpoint);
            }
            if (!read.barrier().await(current.connection)) {
                return new TaskMessage.TryLater();
            }
            if (isStillLocked(current.connection, read)) {
                return new TaskMessage.Locked();
            }
            Answer rows = current.select.rows(read);
            if (current.server.gtids()) {
                notes.sawUpTo(BinlogEnd.of(current.connection, current.server).gtids());
            }
            backoff.reset();
            return rows;
        } catch (SchemaChangedException e) {
            notes.suspect(e.table());
            renewGrants();
            return new TaskMessage.TryLater();
        } catch (SQLException e) {
            if (TableProbe.isLockTimeout(e)) {
                locked.addAll(tablesOf(read));
                return new TaskMessage.Locked();
            } else if (TableProbe.answerIn(e).isPresent()) {
                tablesOf(read).forEach(notes::suspect); // The log's thread finds out what is wrong, and reports it.
                LOG.warn("Will try again to read {}: {}", read.table().id(), e.getMessage());
                renewGrants();
                return new TaskMessage.TryLater();
            }
            if (!(e instanceof OtherServerException) && !MySqlErrors.isTransient(e)) {
                throw new ConnectException("Cannot read " + read.table().id() + ": " + e.getMessage(), e);
            }
            LOG.warn("Will try again to read {}: {}", read.table().id(), e.getMessage());
            disconnect();
            backoff.pause();
            return new TaskMessage.TryLater();
        }
    }

    private boolean isStillLocked(Connection connection, ReadRequest read) throws SQLException {
        for (TableId table : tablesOf(read)) {
            if (locked.contains(table) && TableProbe.access(connection, table) == TableAccess.LOCKED) {
                return true;
            }
            locked.remove(table);
        }
        return false;
    }

    private static List<TableId> tablesOf(ReadRequest read) {
        return read.table() instanceof JoinedDocument document
                ? document.tableIds()
                : List.of(read.table().id());
    }

    private Session connected() throws SQLException {
        Session current = session;
        if (current == null) {
            Connection connection = endpoint.connect();
            try {
                TableProbe.limitLockWaits(connection);
                ServerInfo server = ServerInfo.of(connection);
                current =
                        new Session(connection, server, new RereadQuery(connection, new TableCatalog(shaping, server)));
            } catch (SQLException e) {
                Jdbc.discard(connection);
                throw e;
            }
            session = current;
            connectedAt = System.nanoTime();
        }
        return current;
    }

    /** A table that this session may not read looks to it like one that has changed. */
    private void renewGrants() {
        if (System.nanoTime() - connectedAt > TableProbe.SESSION_RENEWAL_NANOS) {
            disconnect();
        }
    }

    private void disconnect() {
        Session current = session;
        session = null;
        Jdbc.discard(current == null ? null : current.connection);
    }

    private record Session(Connection connection, ServerInfo server, RereadQuery select) {}

    private static final class OtherServerException extends SQLException {
        private static final long serialVersionUID = 1;

        OtherServerException(MySqlEndpoint endpoint) {
            super(endpoint + " led to another server than the one whose binlog is being read.");
        }
    }
}
