package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.Dump;
import dev.millrace.source.binlog.protocol.Gtids;
import dev.millrace.source.binlog.protocol.LogPoint;
import dev.millrace.source.binlog.protocol.Position;
import dev.millrace.source.mysql.connection.LogEnd;
import dev.millrace.source.mysql.connection.Server;
import dev.millrace.source.mysql.connection.Sql;
import dev.millrace.source.mysql.connection.Wire;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/** Finds a position again on the server that has just answered, which need not be the one it was taken on. */
final class Resume {
    private final Upstream upstream;
    private final Server server;

    Resume(Upstream upstream) {
        this.upstream = upstream;
        this.server = upstream.server();
    }

    /** With GTIDs, a transaction that is logged but not yet committed still lies ahead of this. */
    Position atEnd() throws IOException, SQLException {
        LogEnd end = upstream.logEnd();
        LogPoint point = LogPoint.of(end);
        Gtids gtids = server.gtids() ? Gtids.parse(end.gtids(), server.mariaDb()) : null;
        return new Position(server.identity(), point, fileCreated(point), gtids, 0);
    }

    /** Empty if this server cannot go on from there. It may also say so later, when it is asked for the log. */
    Optional<Position> from(Position stored) throws IOException, SQLException {
        Gtids gtids = server.gtids() ? stored.gtids() : null;
        if (gtids != null && !gtids.isEmpty() && gtids.toString().contains(":") == server.mariaDb()) {
            return Optional.empty();
        }
        if (!isSameServer(stored) || stored.point().equals(LogPoint.NONE)) {
            return gtids == null || gtids.isEmpty() || mayBeAStranger(stored, gtids) || !gtids.areOn(upstream.sql())
                    ? Optional.empty()
                    : Optional.of(new Position(server.identity(), LogPoint.NONE, 0, gtids, 0));
        }
        // A log that was reset has the same names and GTIDs again, but its files are younger.
        long created = fileCreated(stored.point());
        if (stored.fileCreated() != 0 && stored.fileCreated() != created) {
            return Optional.empty();
        }
        if (server.mariaDb() && (gtids == null || gtids.isEmpty())) {
            LogPoint point = stored.point();
            String before = Sql.text(upstream.sql(), "SELECT BINLOG_GTID_POS(?, ?)", point.file(), point.offset());
            gtids = before == null ? null : Gtids.parse(before, true);
        }
        return Optional.of(new Position(server.identity(), stored.point(), created, gtids, stored.rowEventsDone()));
    }

    boolean isSameServer(Position stored) {
        return stored.server().isEmpty() || stored.server().equals(server.identity());
    }

    /**
     * MariaDB's GTIDs name a server only by its id, which is 1 by default. A replica never has its primary's id, so a
     * server that does may have numbered quite other transactions in the same way.
     */
    private boolean mayBeAStranger(Position stored, Gtids gtids) {
        if (!server.mariaDb() || isSameServer(stored)) {
            return false;
        }
        String id = server.identity().substring(0, server.identity().indexOf('@'));
        return stored.server().startsWith(id + '@') || gtids.toString().contains('-' + id + '-');
    }

    private long fileCreated(LogPoint point) throws IOException, SQLException {
        try (Wire wire = upstream.openWire()) {
            return Dump.fileCreated(wire, point);
        }
    }
}
