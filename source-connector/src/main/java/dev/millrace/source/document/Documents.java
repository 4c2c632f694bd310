package dev.millrace.source.document;

import dev.millrace.source.mysql.connection.Problem;
import dev.millrace.source.mysql.table.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;

/** Joined documents for a reader that does not follow the log. */
public final class Documents {
    private Documents() {}

    /** Empty while the root table does not exist. */
    public static Optional<Document> resolve(Connection connection, Collection<Table> tables, Definition definition)
            throws SQLException {
        Resolver resolver = new Resolver(connection, tables, definition);
        if (!resolver.faults().isEmpty()) {
            throw new ConnectException(Problem.report(resolver.faults()));
        }
        return resolver.root().table() == null
                ? Optional.empty()
                : Optional.of(new Document(definition, resolver.root()));
    }
}
