package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.BinlogDump;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.binlog.protocol.Gtids;
import dev.millrace.source.mysql.connection.BinlogEnd;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.PacketChannel;
import dev.millrace.source.mysql.connection.ServerInfo;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/** Finds a stored position on the connected server, which need not be the server that it was taken on. */
final class PositionFinder {
    private final BinlogConnections connections;
    private final ServerInfo server;

    PositionFinder(BinlogConnections connections) {
        this.connections = connections;
        this.server = connections.server();
    }

    /** Returns the binlog's end. With GTIDs, a transaction that is logged but not yet committed lies after it. */
    BinlogPosition atEnd() throws IOException, SQLException {
        BinlogEnd end = connections.logEnd();
        BinlogPoint point = BinlogPoint.of(end);
        Gtids gtids = server.gtids() ? Gtids.parse(end.gtids(), server.mariaDb()) : null;
        return new BinlogPosition(server.identity(), point, fileCreated(point), gtids, 0);
    }

    /** Returns where to resume, or empty if the server lacks the position. The server may still refuse the dump. */
    Optional<BinlogPosition> from(BinlogPosition stored) throws IOException, SQLException {
        Gtids gtids = server.gtids() ? stored.gtids() : null;
        if (gtids != null && !gtids.isEmpty() && gtids.toString().contains(":") == server.mariaDb()) {
            return Optional.empty();
        }
        if (!isSameServer(stored) || stored.point().equals(BinlogPoint.NONE)) {
            return gtids == null || gtids.isEmpty() || mayBeUnrelated(stored, gtids) || !gtids.areOn(connections.sql())
                    ? Optional.empty()
                    : Optional.of(new BinlogPosition(server.identity(), BinlogPoint.NONE, 0, gtids, 0));
        }
        // A binlog that was reset has the same file names and GTIDs again, but its files are younger.
        long created = fileCreated(stored.point());
        if (stored.fileCreated() != 0 && stored.fileCreated() != created) {
            return Optional.empty();
        }
        if (server.mariaDb() && (gtids == null || gtids.isEmpty())) {
            BinlogPoint point = stored.point();
            String before = Jdbc.text(connections.sql(), "SELECT BINLOG_GTID_POS(?, ?)", point.file(), point.offset());
            gtids = before == null ? null : Gtids.parse(before, true);
        }
        return Optional.of(
                new BinlogPosition(server.identity(), stored.point(), created, gtids, stored.rowEventsDone()));
    }

    boolean isSameServer(BinlogPosition stored) {
        return stored.server().isEmpty() || stored.server().equals(server.identity());
    }

    /**
     * MariaDB's GTIDs name a server only by its id, which is 1 by default. A replica never has its primary's id, so
     * another server with that id is probably unrelated, and its equal GTIDs mean other transactions. So may
     * those of another Galera node.
     */
    private boolean mayBeUnrelated(BinlogPosition stored, Gtids gtids) throws SQLException {
        if (!server.mariaDb() || isSameServer(stored)) {
            return false;
        }
        String id = server.identity().substring(0, server.identity().indexOf('@'));
        return stored.server().startsWith(id + '@')
                || gtids.toString().contains('-' + id + '-')
                || ServerInfo.hasLocalGtids(connections.sql());
    }

    private long fileCreated(BinlogPoint point) throws IOException, SQLException {
        try (PacketChannel wire = connections.openChannel()) {
            return BinlogDump.fileCreated(wire, point);
        }
    }
}
