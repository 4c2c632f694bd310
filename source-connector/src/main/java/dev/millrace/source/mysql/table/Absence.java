package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import java.sql.SQLException;

/** What can be said of a table that the catalog does not list. */
public interface Absence {
    TableProbe probe(TableId table) throws SQLException;

    Table remainsOf(TableId dropped);
}
