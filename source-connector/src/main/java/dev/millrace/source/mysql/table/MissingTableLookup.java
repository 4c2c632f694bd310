package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import java.sql.SQLException;

/** Answers questions about a table that the catalog does not list. */
public interface MissingTableLookup {
    TableProbe probe(TableId table) throws SQLException;

    CapturedTable remainsOf(TableId dropped);
}
