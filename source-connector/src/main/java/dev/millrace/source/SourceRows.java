package dev.millrace.source;

import dev.millrace.source.api.TableRows;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.binlog.stream.StreamSettings;
import dev.millrace.source.document.DocumentDefinition;
import dev.millrace.source.document.Documents;
import dev.millrace.source.mysql.connection.BinlogEnd;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.ServerChecks;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.ColumnSettings;
import dev.millrace.source.mysql.table.ReadSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;

/** Reads a source's rows as its task would, for a program that runs beside it. For one thread. */
public final class SourceRows implements AutoCloseable {
    private final ReadSession session;
    private final Listing listing;

    /** Finds what a source's settings select. */
    public interface Listing {
        List<TableRows> list(ReadSession session) throws SQLException;
    }

    public SourceRows(MySqlEndpoint endpoint, ColumnSettings shaping, Listing listing) {
        session = new ReadSession(endpoint, shaping, true);
        session.ask("connect to " + endpoint, session::connection);
        this.listing = listing;
    }

    public static SourceRows ofBinlog(Map<String, String> given) {
        BinlogSourceSettings settings = BinlogSourceSettings.of(given);
        if (!settings.documents().problems().isEmpty()) {
            throw new ConnectException(ServerProblem.report(settings.documents().problems()));
        }
        StreamSettings stream = settings.stream();
        return new SourceRows(stream.endpoint(), stream.shaping(), session -> list(stream, session));
    }

    /** The tables, joined documents and statements that have a topic, as they are defined now. */
    public List<TableRows> relations() {
        return session.ask("list the tables", () -> listing.list(session));
    }

    /** Where the binlog ends now, and on which server. */
    public BinlogPosition logEnd() {
        BinlogEnd end =
                session.ask("find the binlog's end", () -> BinlogEnd.of(session.connection(), session.server()));
        return new BinlogPosition(session.serverIdentity(), BinlogPoint.of(end), 0, null, 0);
    }

    /** Present if the server has a binlog filter, which can hide DDL of any table. */
    public Optional<String> binlogFilterWarning() {
        return session.ask(
                "look for binlog filters",
                () -> ServerChecks.binlogFilterWarning(session.connection(), session.server()));
    }

    @Override
    public void close() {
        session.close();
    }

    private static List<TableRows> list(StreamSettings settings, ReadSession session) throws SQLException {
        Collection<CapturedTable> tables = session.describe(settings::follows);
        List<TableRows> relations = new ArrayList<>();
        for (CapturedTable table : tables) {
            TableId id = table.id();
            if (settings.captures().test(id)) {
                relations.add(new TableRows(session, table, null));
            }
        }
        for (DocumentDefinition definition : settings.documents()) {
            Documents.resolve(session.connection(), tables, definition)
                    .map(document -> new TableRows(session, document, null))
                    .ifPresent(relations::add);
        }
        return relations;
    }
}
