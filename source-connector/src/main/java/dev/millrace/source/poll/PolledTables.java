package dev.millrace.source.poll;

import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.ColumnSettings;
import dev.millrace.source.mysql.table.FromClause;
import dev.millrace.source.mysql.table.ReadSession;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Tells {@code source.api} which tables the polling source reads, and where it stores their offsets. */
public final class PolledTables {
    private final MySqlPollSettings settings;

    public PolledTables(Map<String, String> given) {
        settings = MySqlPollSettings.of(given);
    }

    public MySqlEndpoint endpoint() {
        return settings.endpoint();
    }

    public ColumnSettings columns() {
        return settings.shaping();
    }

    /** Gives the action each table, and then the views and the user's statement, which come with a FROM clause. */
    public void forEach(ReadSession session, BiConsumer<CapturedTable, @Nullable FromClause> action)
            throws SQLException {
        session.describe(settings.filter()).forEach(table -> action.accept(table, null));
        for (UserStatement statement : settings.statements(session)) {
            PolledRelation polled = PolledRelation.ofStatement(session, statement, settings.trackingColumns());
            action.accept(polled.table(), statement.rowset(polled.type().lastValueBelow(null)));
        }
    }

    /** The table's name in its source partition. */
    public static String offsetName(TableId table) {
        return PolledMySql.nameOf(table);
    }
}
