package dev.millrace.source.binlog.reread;

import dev.millrace.source.binlog.change.Inbox;
import dev.millrace.source.binlog.change.Message;
import dev.millrace.source.binlog.change.Message.Answer;
import dev.millrace.source.binlog.change.Read;
import dev.millrace.source.binlog.change.ReaderNotes;
import dev.millrace.source.document.Document;
import dev.millrace.source.emit.Backoff;
import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.mysql.connection.Endpoint;
import dev.millrace.source.mysql.connection.LogEnd;
import dev.millrace.source.mysql.connection.Outages;
import dev.millrace.source.mysql.connection.Server;
import dev.millrace.source.mysql.connection.Sql;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.table.Catalog;
import dev.millrace.source.mysql.table.LayoutChangedException;
import dev.millrace.source.mysql.table.Shaping;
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

    private final BlockingQueue<Read> reads = new LinkedBlockingQueue<>();
    private final Backoff backoff = new Backoff();
    /** Tables whose last read met a lock. A probe finds out sooner than a read whether they still are locked. */
    private final Set<TableId> locked = new HashSet<>();

    private final Endpoint endpoint;
    private final Shaping shaping;
    private final Inbox inbox;
    private final ReaderNotes notes;
    private volatile @Nullable Session session;
    private long connectedAt;

    public Rereader(Endpoint endpoint, Shaping shaping, Inbox inbox, ReaderNotes notes) {
        this.endpoint = endpoint;
        this.shaping = shaping;
        this.inbox = inbox;
        this.notes = notes;
    }

    public void submit(Read read) {
        reads.add(read);
    }

    public void run() throws InterruptedException {
        try {
            while (true) {
                Read read = reads.poll(IDLE_SECONDS, TimeUnit.SECONDS);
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
            Sql.abort(current.connection);
        }
    }

    private Answer answer(Read read) throws InterruptedException {
        try {
            Session current = connected();
            if (!current.server.identity().equals(read.barrier().server().identity())) {
                throw new OtherServerException(endpoint);
            }
            if (!read.barrier().await(current.connection)) {
                return new Message.TryLater();
            }
            if (isStillLocked(current.connection, read)) {
                return new Message.Locked();
            }
            Answer rows = current.select.rows(read);
            if (current.server.gtids()) {
                notes.sawUpTo(LogEnd.of(current.connection, current.server).gtids());
            }
            backoff.reset();
            return rows;
        } catch (LayoutChangedException e) {
            notes.suspect(e.table());
            renewGrants();
            return new Message.TryLater();
        } catch (SQLException e) {
            if (TableProbe.isLockTimeout(e)) {
                locked.addAll(tablesOf(read));
                return new Message.Locked();
            } else if (TableProbe.answerIn(e).isPresent()) {
                tablesOf(read).forEach(notes::suspect); // The log's thread finds out what is wrong, and reports it.
                LOG.warn("Will try again to read {}: {}", read.table().id(), e.getMessage());
                renewGrants();
                return new Message.TryLater();
            }
            if (!(e instanceof OtherServerException) && !Outages.isTransient(e)) {
                throw new ConnectException("Cannot read " + read.table().id() + ": " + e.getMessage(), e);
            }
            LOG.warn("Will try again to read {}: {}", read.table().id(), e.getMessage());
            disconnect();
            backoff.pause();
            return new Message.TryLater();
        }
    }

    private boolean isStillLocked(Connection connection, Read read) throws SQLException {
        for (TableId table : tablesOf(read)) {
            if (locked.contains(table) && TableProbe.access(connection, table) == TableAccess.LOCKED) {
                return true;
            }
            locked.remove(table);
        }
        return false;
    }

    private static List<TableId> tablesOf(Read read) {
        return read.table() instanceof Document document
                ? document.tableIds()
                : List.of(read.table().id());
    }

    private Session connected() throws SQLException {
        Session current = session;
        if (current == null) {
            Connection connection = endpoint.connect();
            try {
                TableProbe.limitLockWaits(connection);
                Server server = Server.of(connection);
                current = new Session(connection, server, new Select(connection, new Catalog(shaping, server)));
            } catch (SQLException e) {
                Sql.discard(connection);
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
        Sql.discard(current == null ? null : current.connection);
    }

    private record Session(Connection connection, Server server, Select select) {}

    private static final class OtherServerException extends SQLException {
        private static final long serialVersionUID = 1;

        OtherServerException(Endpoint endpoint) {
            super(endpoint + " led to another server than the one whose binlog is being read.");
        }
    }
}
