package dev.millrace.testbed;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;

/** A second server with a binlog of its own, which replays all that its primary has logged. */
public final class Replica implements AutoCloseable {
    /** MySQL before 9 needs {@code --gtid-mode=ON --enforce-gtid-consistency=ON} on the primary for GTID. */
    public enum Tracking {
        GTID,
        POSITION
    }

    private final Database primary;
    private final Database database;

    private Replica(Database primary, Database database) {
        this.primary = primary;
        this.database = database;
    }

    /** Starts a server of the primary's kind, with the primary's flags. */
    public static Replica of(Database primary, Tracking tracking) {
        Replica replica = beside(primary);
        replica.follow(tracking, List.of(primary.value("SHOW BINARY LOGS"), "4"));
        return replica;
    }

    /** The same server, but empty and idle until {@link #copyAndFollow}. */
    public static Replica beside(Database primary) {
        List<String> flags = new ArrayList<>(primary.flags());
        // A port is a number that no other server of this JVM has.
        flags.addAll(List.of("--server-id=" + Machine.freePort(), "--relay-log=relay"));
        if (hasOldTerms(primary.kind())) {
            flags.add("--log-slave-updates");
        }
        return new Replica(primary, Database.start(primary.kind(), flags.toArray(String[]::new)));
    }

    /** Begins from a copy of the primary's tables, and so needs no old binlog. Nothing may write meanwhile. */
    public void copyAndFollow(Tracking tracking) {
        Tables.copy(primary, database);
        if (tracking == Tracking.GTID) {
            database.run(
                    primary.kind().isMariaDb()
                            ? "SET GLOBAL gtid_slave_pos = '" + primary.value("SELECT @@gtid_current_pos") + "'"
                            : "SET GLOBAL gtid_purged = '" + primary.value("SELECT @@global.gtid_executed") + "'");
        }
        follow(tracking, primary.binlogEnd());
    }

    public Database database() {
        return database;
    }

    /** Waits until everything that the primary has logged so far is applied. */
    public void catchUp() {
        List<String> newest = primary.binlogEnd();
        String waited = database.value(inDialect(
                "SELECT COALESCE(SOURCE_POS_WAIT('%s', %s, 120), -1)".formatted(newest.get(0), newest.get(1))));
        if (waited.equals("-1")) {
            throw new TestbedException("The replica did not catch up:\n" + Command.tail(database.log()));
        }
    }

    /** Stops following, wherever the replica is, and takes writes. */
    public Database promote() {
        database.run(inDialect("STOP REPLICA; RESET REPLICA ALL; SET GLOBAL read_only = OFF"));
        return database;
    }

    @Override
    public void close() {
        database.close();
    }

    private void follow(Tracking tracking, List<String> position) {
        boolean maria = primary.kind().isMariaDb();
        String start =
                switch (tracking) {
                    case GTID -> maria ? "SOURCE_USE_GTID = slave_pos" : "SOURCE_AUTO_POSITION = 1";
                    case POSITION ->
                        "SOURCE_LOG_FILE = '%s', SOURCE_LOG_POS = %s, ".formatted(position.get(0), position.get(1))
                                + (maria ? "SOURCE_USE_GTID = no" : "SOURCE_AUTO_POSITION = 0");
                };
        String publicKey = hasOldTerms(primary.kind()) ? "" : ", GET_SOURCE_PUBLIC_KEY = 1";
        InetSocketAddress address = primary.addressForPeers();
        database.run(inDialect("""
                SET GLOBAL read_only = ON;
                CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = '%s',
                  SOURCE_PASSWORD = '%s', SOURCE_CONNECT_RETRY = 1, %s%s;
                START REPLICA
                """.formatted(
                address.getHostString(), address.getPort(), Database.USER, Database.PASSWORD, start, publicKey)));
    }

    private String inDialect(String sql) {
        return hasOldTerms(primary.kind())
                ? sql.replace("REPLICATION SOURCE", "MASTER")
                        .replace("SOURCE", "MASTER")
                        .replace("REPLICA", "SLAVE")
                : sql;
    }

    private static boolean hasOldTerms(Database.Kind kind) {
        return kind.isMariaDb() || kind == Database.Kind.MYSQL_5_7;
    }
}
