package dev.millrace.source.table;

import dev.millrace.source.server.TableId;
import java.sql.SQLException;

/** What can be said of a table that the catalog does not list. */
public interface Absence {
    /** Fails if that is only because the user may no longer see it. */
    void requireGone(TableId table) throws SQLException;

    Table remainsOf(TableId dropped);
}
