package dev.millrace.acceptance;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Wait;
import java.time.Duration;

/** Awkward things that happen to a server's binlog. */
final class Binlog {
    private static final Wait WAIT = Wait.upTo(Duration.ofMinutes(1));
    private static final Duration HOLD = Duration.ofSeconds(12);

    private Binlog() {}

    /** Parks a commit between binlog and engine: semi-synchronous replication waits there for a replica. */
    static void holdCommit(Pipeline pipeline, String statement) {
        Database database = pipeline.stack().database();
        boolean maria = database.kind().isMariaDb();
        String role = maria || database.kind() == Database.Kind.MYSQL_5_7 ? "master" : "source";
        String plugin = "rpl_semi_sync_" + role;
        if (maria) {
            database.run("SET GLOBAL " + plugin + "_wait_point = AFTER_SYNC");
        } else if (database.query("SHOW VARIABLES LIKE '" + plugin + "_enabled'")
                .isEmpty()) {
            database.run("INSTALL PLUGIN " + plugin + " SONAME 'semisync_" + role + ".so'");
        }
        pipeline.meanwhile(
                "SET GLOBAL %1$s_timeout = %2$d; SET GLOBAL %1$s_enabled = 1; %3$s; SET GLOBAL %1$s_enabled = 0"
                        .formatted(plugin, HOLD.toMillis(), statement));
        WAIT.until(
                "the commit is held",
                () -> database.query("SHOW PROCESSLIST").toString().contains("semi-sync ACK"));
    }
}
