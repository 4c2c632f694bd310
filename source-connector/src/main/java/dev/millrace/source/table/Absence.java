package dev.millrace.source.table;

import dev.millrace.source.server.TableId;
import dev.millrace.source.server.TableProbe;
import java.sql.SQLException;

/** What can be said of a table that the catalog does not list. */
public interface Absence {
    TableProbe probe(TableId table) throws SQLException;

    Table remainsOf(TableId dropped);
}
