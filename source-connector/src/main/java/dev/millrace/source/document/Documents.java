package dev.millrace.source.document;

import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.table.CapturedTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;

/** Joined documents for a reader that does not follow the log. */
public final class Documents {
    private Documents() {}

    /** Empty while the root table does not exist. */
    public static Optional<JoinedDocument> resolve(
            Connection connection, Collection<CapturedTable> tables, DocumentDefinition definition)
            throws SQLException {
        DocumentResolver resolver = new DocumentResolver(connection, tables, definition);
        if (!resolver.faults().isEmpty()) {
            throw new ConnectException(ServerProblem.report(resolver.faults()));
        }
        return resolver.root().table() == null
                ? Optional.empty()
                : Optional.of(new JoinedDocument(definition, resolver.root()));
    }
}
