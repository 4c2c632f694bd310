package dev.millrace.source;

import dev.millrace.source.api.Reading;
import dev.millrace.source.api.TableRows;
import dev.millrace.source.binlog.protocol.LogPoint;
import dev.millrace.source.binlog.protocol.Position;
import dev.millrace.source.binlog.stream.StreamSettings;
import dev.millrace.source.document.Definition;
import dev.millrace.source.document.Documents;
import dev.millrace.source.mysql.connection.Endpoint;
import dev.millrace.source.mysql.connection.LogEnd;
import dev.millrace.source.mysql.connection.Problem;
import dev.millrace.source.mysql.connection.ServerChecks;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Shaping;
import dev.millrace.source.mysql.table.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;

/** Reads a source's rows as its task would, for a program that runs beside it. For one thread. */
public final class SourceRows implements AutoCloseable {
    private final Reading reading;
    private final Listing listing;

    /** Finds what a source's settings select. */
    public interface Listing {
        List<TableRows> list(Reading reading) throws SQLException;
    }

    public SourceRows(Endpoint endpoint, Shaping shaping, Listing listing) {
        reading = new Reading(endpoint, shaping);
        this.listing = listing;
    }

    public static SourceRows ofBinlog(Map<String, String> given) {
        SourceSettings settings = SourceSettings.of(given);
        if (!settings.documents().problems().isEmpty()) {
            throw new ConnectException(Problem.report(settings.documents().problems()));
        }
        StreamSettings stream = settings.stream();
        return new SourceRows(stream.endpoint(), stream.shaping(), reading -> list(stream, reading));
    }

    /** The tables, joined documents and statements that have a topic, as they are defined now. */
    public List<TableRows> relations() {
        return reading.ask("list the tables", () -> listing.list(reading));
    }

    /** Where the binlog ends now, and on which server. */
    public Position logEnd() {
        LogEnd end = reading.ask("find the binlog's end", () -> LogEnd.of(reading.connection(), reading.server()));
        return new Position(reading.server().identity(), LogPoint.of(end), 0, null, 0);
    }

    /** Present if the server has a binlog filter, which can hide DDL of any table. */
    public Optional<String> binlogFilterWarning() {
        return reading.ask(
                "look for binlog filters",
                () -> ServerChecks.binlogFilterWarning(reading.connection(), reading.server()));
    }

    @Override
    public void close() {
        reading.close();
    }

    private static List<TableRows> list(StreamSettings settings, Reading reading) throws SQLException {
        Collection<Table> tables = reading.describe(settings::follows);
        List<TableRows> relations = new ArrayList<>();
        for (Table table : tables) {
            TableId id = table.id();
            if (settings.captures().test(id)) {
                relations.add(reading.of(table));
            }
        }
        for (Definition definition : settings.documents()) {
            Documents.resolve(reading.connection(), tables, definition)
                    .map(reading::of)
                    .ifPresent(relations::add);
        }
        return relations;
    }
}
