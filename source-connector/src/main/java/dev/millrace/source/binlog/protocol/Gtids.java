package dev.millrace.source.binlog.protocol;

import java.sql.Connection;
import java.sql.SQLException;

/** An immutable set of transactions. Its text is in the server's own syntax. */
public sealed interface Gtids permits MySqlGtids, MariaDbGtids {

    /**
     * Reads a set as its server writes it, with any whitespace.
     *
     * @throws IllegalArgumentException if the text is no such set
     */
    static Gtids parse(String text, boolean mariaDb) {
        String bare = text.replaceAll("\\s", "");
        return mariaDb ? MariaDbGtids.parse(bare) : MySqlGtids.parse(bare);
    }

    /** Reads a set from either kind of server, which it tells by the syntax. */
    static Gtids parse(String text) {
        return parse(text, !text.isBlank() && !text.contains(":"));
    }

    Gtids with(Gtid gtid);

    /** Whether this server has applied all of these transactions. */
    boolean areOn(Connection server) throws SQLException;

    boolean isEmpty();
}
