package dev.millrace.source.api;

import dev.millrace.source.BinlogSourceSettings;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.binlog.stream.StreamSettings;
import dev.millrace.source.document.DocumentDefinition;
import dev.millrace.source.document.DocumentResolver;
import dev.millrace.source.document.TablesByName;
import dev.millrace.source.mysql.connection.BinlogEnd;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.ServerChecks;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.ColumnSettings;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.poll.PolledTables;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;

/** Reads a MySQL source's tables as its task would, on a connection of its own. Only one thread may use it. */
public final class SourceReader implements AutoCloseable {
    public static final String CONNECT_TIMEOUT = MySqlEndpoint.CONNECT_TIMEOUT;

    private final ReadSession session;
    private final ReadSession.Step<List<TableRows>> listing;

    private SourceReader(ReadSession session, ReadSession.Step<List<TableRows>> listing) {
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
        return new SourceReader(session, () -> {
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
        return new SourceReader(session, () -> {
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

    /** The bytes of binlog after the source's position. Empty if it has none, or the server no longer has that file. */
    public Optional<Long> binlogLag(SourceProgress progress) {
        return progress.checkpoint()
                .map(stored -> stored.position().point())
                .flatMap(point -> session.ask("list the binlog's files", () -> bytesAfter(point)));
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
