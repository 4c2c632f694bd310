package dev.millrace.acceptance;

import static dev.millrace.acceptance.RecordPattern.CREATED;
import static dev.millrace.acceptance.RecordPattern.READ;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Database.Kind;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Replica;
import dev.millrace.testbed.Replica.Tracking;

/** The source keeps one address, and the server behind it changes. */
class FailoverIT {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, a INT);";
    private static final String TWO_ROWS = TABLE + "INSERT INTO t VALUES (1, 1), (2, 2);";

    @OnEachDatabase
    void resumesOnAPromotedReplicaWithoutReadingAgain(Kind kind) {
        try (Database primary = withGtids(kind);
                Replica replica = Replica.of(primary, Tracking.GTID);
                Proxy address = Proxy.to(primary.port());
                Pipeline pipeline = started("promoted", primary, address.port())) {
            // File and position must mean nothing on the other server.
            replica.database().run("FLUSH LOCAL BINARY LOGS");
            pipeline.sql("INSERT INTO t VALUES (3, 3)");
            pipeline.mirror("t");

            address.refuse();
            pipeline.sql("INSERT INTO t VALUES (4, 4); DELETE FROM t WHERE id = 1");
            replica.catchUp();
            primary.kill();
            pipeline.moveTo(replica.promote());
            pipeline.sql("INSERT INTO t VALUES (5, 5); UPDATE t SET a = 9 WHERE id = 2");
            address.redirect(replica.database().port());
            address.heal();
            pipeline.mirror("t");

            pipeline.stop();
            pipeline.sql("INSERT INTO t VALUES (6, 6)");
            pipeline.start();
            pipeline.mirror("t");
            pipeline.expectRecords("t", 2, READ);
            pipeline.expectRecords("t", 4, CREATED);
        }
    }

    @OnEachDatabase
    void takesBackWhatThePromotedReplicaNeverGot(Kind kind) {
        try (Database primary = withGtids(kind);
                Replica replica = Replica.of(primary, Tracking.GTID);
                Proxy address = Proxy.to(primary.port());
                Pipeline pipeline = started("lagging", primary, address.port())) {
            replica.catchUp();
            Database promoted = replica.promote();
            pipeline.sql("INSERT INTO t VALUES (3, 3); UPDATE t SET a = 9 WHERE id = 2; DELETE FROM t WHERE id = 1");
            pipeline.mirror("t");

            primary.kill();
            pipeline.moveTo(promoted);
            // More than were lost, so that MariaDB's sequence numbers alone do not give the loss away.
            for (int id = 10; id < 20; id++) {
                pipeline.sql("INSERT INTO t VALUES (" + id + ", 0)");
            }
            address.redirect(promoted.port());
            pipeline.mirror("t");
        }
    }

    @OnEachDatabase
    void followsAFailoverThatHappenedWhileItWasStopped(Kind kind) {
        try (Database primary = withGtids(kind);
                Replica replica = Replica.of(primary, Tracking.GTID);
                Pipeline pipeline = started("moved", primary, primary.port())) {
            replica.catchUp();
            Database promoted = replica.promote();
            pipeline.sql("INSERT INTO t VALUES (3, 3)");
            pipeline.mirror("t");
            pipeline.stop();

            primary.kill();
            pipeline.moveTo(promoted);
            pipeline.sql("INSERT INTO t VALUES (4, 4); DELETE FROM t WHERE id = 1");
            pipeline.source().set("database.port", promoted.port());
            pipeline.start();
            pipeline.mirror("t");
        }
    }

    @OnEachDatabase
    void readsAgainOnAnUnrelatedServerWhoseBinlogHasTheSameName(Kind kind) {
        try (Database first = withoutGtids(kind);
                Database second = withoutGtids(kind);
                Proxy address = Proxy.to(first.port());
                Pipeline pipeline = started("unrelated", first, address.port())) {
            pipeline.moveTo(second);
            pipeline.createDatabase();
            // Transactions of the same sizes, so that the saved position is a valid one here too.
            pipeline.sql(TABLE + "INSERT INTO t VALUES (2, 7), (3, 3);"
                    + "INSERT INTO fence (id) VALUES (-1); INSERT INTO fence (id) VALUES (-2);"
                    + "INSERT INTO t VALUES (4, 4)");
            address.redirect(second.port());
            pipeline.mirror("t");
        }
    }

    @OnEachDatabase
    void readsFromAReplica(Kind kind) {
        try (Database primary = withoutGtids(kind);
                Replica replica = Replica.of(primary, Tracking.POSITION);
                Pipeline pipeline = new Pipeline(SharedStack.get().with(primary), "from_replica")) {
            pipeline.sql(TWO_ROWS);
            replica.catchUp();
            pipeline.source().set("database.port", replica.database().port());
            pipeline.start();
            pipeline.mirror("t");
            pipeline.sql("INSERT INTO t VALUES (3, 3); DELETE FROM t WHERE id = 1; ALTER TABLE t ADD b INT DEFAULT 5");
            pipeline.mirror("t");
        }
    }

    private static Pipeline started(String title, Database database, int port) {
        Pipeline pipeline = new Pipeline(SharedStack.get().with(database), title);
        pipeline.source().set("database.port", port);
        pipeline.sql(TWO_ROWS);
        pipeline.start();
        pipeline.mirror("t");
        return pipeline;
    }

    private static Database withGtids(Kind kind) {
        return kind.isMariaDb()
                ? Database.start(kind)
                : Database.start(kind, "--gtid-mode=ON", "--enforce-gtid-consistency=ON");
    }

    /** MariaDB has them in any case. */
    private static Database withoutGtids(Kind kind) {
        return kind.isMariaDb() ? Database.start(kind) : Database.start(kind, "--gtid-mode=OFF");
    }
}
