package dev.millrace.source.api;

import dev.millrace.source.BinlogSourceSettings;
import dev.millrace.source.binlog.protocol.BinlogDump;
import dev.millrace.source.binlog.protocol.BinlogEvent;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.binlog.protocol.EventType;
import dev.millrace.source.binlog.protocol.TransactionStart;
import dev.millrace.source.binlog.stream.StreamSettings;
import dev.millrace.source.document.DocumentDefinition;
import dev.millrace.source.document.DocumentResolver;
import dev.millrace.source.document.TablesByName;
import dev.millrace.source.mysql.connection.BinlogEnd;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.PacketChannel;
import dev.millrace.source.mysql.connection.ServerChecks;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.ColumnSettings;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.poll.PolledTables;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;

/** Reads a MySQL source's tables as its task would, on a connection of its own. Only one thread may use it. */
public final class SourceReader implements AutoCloseable {
    public static final String CONNECT_TIMEOUT = MySqlEndpoint.CONNECT_TIMEOUT;
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(10);
    private static final Set<EventType> TRANSACTION_STARTS =
            Set.of(EventType.GTID, EventType.ANONYMOUS_GTID, EventType.TAGGED_GTID, EventType.MARIADB_GTID);

    private final MySqlEndpoint endpoint;
    private final ReadSession session;
    private final ReadSession.Step<List<TableRows>> listing;

    private SourceReader(MySqlEndpoint endpoint, ReadSession session, ReadSession.Step<List<TableRows>> listing) {
        this.endpoint = endpoint;
        this.session = session;
        this.listing = listing;
    }

    public static SourceReader ofBinlog(Map<String, String> given) {
        BinlogSourceSettings settings = BinlogSourceSettings.of(given);
        if (!settings.documents().problems().isEmpty()) {
            throw new ConnectException(ServerProblem.report(settings.documents().problems()));
        }
        StreamSettings stream = settings.stream();
        ReadSession session = connect(stream.endpoint(), stream.columns());
        return new SourceReader(stream.endpoint(), session, () -> {
            List<DocumentDefinition> documents =
                    stream.documents().open(session.connection(), session.catalog(), List.of());
            Collection<CapturedTable> described = session.describe(stream::follows);
            TablesByName byName = new TablesByName(described);
            List<TableRows> tables = new ArrayList<>();
            described.stream()
                    .filter(table -> stream.captures().test(table.id()))
                    .forEach(table -> tables.add(new TableRows(session, table, null)));
            for (DocumentDefinition definition : documents) {
                DocumentResolver.document(session.connection(), session.catalog(), byName, definition)
                        .ifPresent(document -> tables.add(new TableRows(session, document, null)));
            }
            return tables;
        });
    }

    public static SourceReader ofPolling(Map<String, String> given) {
        PolledTables polled = new PolledTables(given);
        ReadSession session = connect(polled.endpoint(), polled.columns());
        return new SourceReader(polled.endpoint(), session, () -> {
            List<TableRows> tables = new ArrayList<>();
            polled.forEach(session, (table, result) -> tables.add(new TableRows(session, table, result)));
            return tables;
        });
    }

    /** The tables, joined documents and statements that have a topic, as they are defined now. */
    public List<TableRows> tables() {
        return session.ask("list the tables", listing);
    }

    /** Returns a warning if the server has a binlog filter, which can hide DDL of any table, or keeps no binlog. */
    public Optional<String> binlogWarning() {
        return session.ask(
                "look for binlog filters", () -> ServerChecks.binlogWarning(session.connection(), session.server()));
    }

    /** Has reads give up at a locked table, until the next failure ends the connection. */
    public void limitLockWaits() {
        session.ask("limit the wait for locks", () -> {
            TableProbe.limitLockWaits(session.connection());
            return true;
        });
    }

    /** The bytes of binlog after the source's position. Empty if it has none, or the server no longer has that file. */
    public Optional<Long> binlogLag(SourceProgress progress) {
        return progress.checkpoint()
                .map(stored -> stored.position().point())
                .flatMap(point -> session.ask("list the binlog's files", () -> bytesAfter(point)));
    }

    /** The age of the first transaction after the source's position, by the server's clock. It needs a {@link #binlogLag}. */
    public Duration binlogDelay(SourceProgress progress) {
        BinlogPoint point = progress.checkpoint().orElseThrow().position().point();
        return session.ask("read the binlog at " + point, () -> {
            try (PacketChannel channel = endpoint.openChannel(READ_TIMEOUT);
                    BinlogDump dump = BinlogDump.toTheEnd(channel, BinlogPosition.at(point))) {
                for (BinlogEvent event = dump.next(); event != null; event = dump.next()) {
                    if (TRANSACTION_STARTS.contains(event.type())) {
                        String now = Jdbc.text(session.connection(), "SELECT UNIX_TIMESTAMP()");
                        long seconds = Long.parseLong(String.valueOf(now))
                                - TransactionStart.of(event).millis() / 1000;
                        return Duration.ofSeconds(Math.max(0, seconds));
                    }
                }
                return Duration.ZERO;
            } catch (IOException e) {
                throw new SQLException(e.toString(), e);
            }
        });
    }

    BinlogPosition binlogEnd() {
        BinlogEnd end =
                session.ask("find the binlog's end", () -> BinlogEnd.of(session.connection(), session.server()));
        return new BinlogPosition(session.serverIdentity(), BinlogPoint.of(end), 0, null, 0);
    }

    private static ReadSession connect(MySqlEndpoint endpoint, ColumnSettings columns) {
        ReadSession session = new ReadSession(endpoint, columns, true);
        session.ask("connect to " + endpoint, session::connection);
        return session;
    }

    private Optional<Long> bytesAfter(BinlogPoint point) throws SQLException {
        try (Statement statement = session.connection().createStatement();
                ResultSet files = statement.executeQuery("SHOW BINARY LOGS")) {
            long bytes = -point.offset();
            boolean reached = false;
            while (files.next()) {
                reached |= files.getString(1).equals(point.file());
                bytes += reached ? files.getLong(2) : 0;
            }
            return reached && bytes >= 0 ? Optional.of(bytes) : Optional.empty();
        }
    }

    @Override
    public void close() {
        session.close();
    }
}
