package dev.millrace.source.binlog.stream;

import static dev.millrace.source.binlog.stream.CascadeTrackerIT.assertReread;
import static dev.millrace.source.binlog.stream.Follower.FENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.binlog.stream.Follower.Told;
import dev.millrace.source.mysql.connection.TestServers;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Database.Kind;
import dev.millrace.testbed.Meanwhile;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Cascades that only one kind of server has. */
class ServerKindsIT {
    @Test
    void mySql9LogsItsOwnCascadesButNotThoseOfAnOlderSource() throws Exception {
        try (Database source = CascadeTrackerIT.hidingCascades(Kind.MYSQL);
                Database replica = Database.start(Kind.MYSQL, "--server-id=2")) {
            source.run(CascadeTrackerIT.SCHEMA);
            replica.run("""
                    CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = 'sync',
                      SOURCE_PASSWORD = 'sync', GET_SOURCE_PUBLIC_KEY = 1, SOURCE_AUTO_POSITION = 1;
                    START REPLICA; DO WAIT_FOR_EXECUTED_GTID_SET('%s', 120)
                    """.formatted(source.host(), source.port(), source.value("SELECT @@gtid_executed")));
            try (Follower follower = new Follower(TestServers.endpoint(replica), "t")) {
                replica.run("DELETE FROM up.top WHERE id = 3; INSERT INTO d.fence VALUES (1000)");
                Told own = follower.untilFence();
                assertThat(own.logged()).containsExactly("t:30,1");
                assertReread(own);
                assertThat(replica.query("SELECT * FROM information_schema.INNODB_TRX"))
                        .isEmpty();

                for (int i = 0; i < 2; i++) { // The first shows the stream what kind of source there is.
                    source.run(FENCE);
                    follower.untilFence();
                }
                source.run("DELETE FROM up.top WHERE id = 2; " + FENCE);
                assertReread(follower.untilFence(), "t:20,1");
            }
        }
    }

    @Test
    void withoutGtidsACommitThatStallsAcrossTheStartIsNotMissed() throws Exception {
        try (Database database = Database.start(Kind.MYSQL, "--gtid-mode=OFF", "--innodb-native-foreign-keys=ON")) {
            database.run(CascadeTrackerIT.SCHEMA);
            new Follower(TestServers.endpoint(database), "t").close(); // The next start is quicker than the stall.
            String logs = "SHOW BINARY LOGS";
            List<List<String>> before = database.query("SET GLOBAL binlog_group_commit_sync_delay = 1000000;" + logs);
            Meanwhile<?> commit = Meanwhile.run(() -> database.run("INSERT INTO d.t VALUES (20, 2)"));
            Wait.upTo(TestServers.PATIENCE)
                    .every(Duration.ZERO)
                    .until("the commit is logged", () -> !database.query(logs).equals(before));
            try (Follower follower = new Follower(TestServers.endpoint(database), "t")) {
                database.run("SET GLOBAL binlog_group_commit_sync_delay = 0");
                commit.await();
                database.run("DELETE FROM up.top WHERE id = 2; " + FENCE);
                assertThat(follower.untilFence())
                        .matches(told ->
                                told.passes().contains("t") || told.reread().contains("t:20,2"));
            }
        }
    }

    /** Its DELETE is logged as an update of the row's period. */
    @Test
    void aSystemVersionedParentCascadesOnMariaDb() throws Exception {
        try (Database database = Database.start(Kind.MARIADB)) {
            database.run(CascadeTrackerIT.SCHEMA.replace(
                    "PRIMARY KEY, v INT)", "PRIMARY KEY, v INT) WITH SYSTEM VERSIONING"));
            try (Follower follower = new Follower(TestServers.endpoint(database), "t")) {
                database.run("UPDATE up.top SET v = 1; DELETE FROM up.top WHERE id = 2; " + FENCE);
                assertThat(database.query("SELECT * FROM d.t WHERE mid = 20")).isEmpty();
                assertReread(follower.untilFence(), "t:20,1");
            }
        }
    }
}
