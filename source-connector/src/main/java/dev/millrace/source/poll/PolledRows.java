package dev.millrace.source.poll;

import dev.millrace.source.SourceRows;
import dev.millrace.source.api.TableRows;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.ReadSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The polling source's side of {@link SourceRows}. */
public final class PolledRows {
    private PolledRows() {}

    public static SourceRows of(Map<String, String> given) {
        MySqlPollSettings settings = MySqlPollSettings.of(given);
        return new SourceRows(settings.endpoint(), settings.shaping(), session -> list(settings, session));
    }

    /** The source partition that holds a table's offset. Connect minds the order of its fields. */
    public static Map<String, String> partition(String topicPrefix, TableId table) {
        return new TreeMap<>(Map.of("server", topicPrefix, "table", PolledMySql.nameOf(table)));
    }

    private static List<TableRows> list(MySqlPollSettings settings, ReadSession session) throws SQLException {
        List<TableRows> relations = new ArrayList<>();
        session.describe(settings.filter()).forEach(table -> relations.add(new TableRows(session, table, null)));
        UserStatement statement = settings.statement();
        if (statement != null) {

            PolledRelation polled = PolledRelation.ofStatement(session, statement, settings.trackingColumns());
            relations.add(new TableRows(
                    session, polled.table(), statement.rowset(polled.scale().lastValueBelow(null))));
        }
        return relations;
    }
}
