package dev.millrace.acceptance;

import static dev.millrace.acceptance.RecordPattern.READ;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Database.Kind;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Stack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What lies between the source and its server. */
class NetworkIT {
    private static final String ONE_ROW =
            "CREATE TABLE t (id INT PRIMARY KEY, pad TEXT); INSERT INTO t VALUES (0, REPEAT('x', 1000));";

    @OnEachDatabase
    void finishesATransactionThatACutInterrupted(Kind kind) {
        Stack stack = SharedStack.get(kind);
        try (Proxy proxy = Proxy.to(stack.database().port());
                Pipeline pipeline = new Pipeline(stack, "cut")) {
            pipeline.source().set("database.port", proxy.port());
            pipeline.sql(ONE_ROW);
            pipeline.start();
            pipeline.mirror("t");

            proxy.cutAfter(1_500_000);
            StringBuilder twoMegabytes = new StringBuilder("BEGIN;");
            for (int size = 1; size < 2048; size *= 2) {
                twoMegabytes.append("INSERT INTO t SELECT id + ").append(size).append(", pad FROM t;");
            }
            pipeline.sql(twoMegabytes + "DELETE FROM t WHERE id = 5; COMMIT");
            pipeline.mirror("t");
            pipeline.expectRecords("t", 1, READ);
        }
    }

    @OnEachDatabase
    void replacesConnectionsThatGoSilent(Kind kind) {
        Stack stack = SharedStack.get(kind);
        try (Proxy proxy = Proxy.to(stack.database().port());
                Pipeline pipeline = new Pipeline(stack, "silent")) {
            pipeline.source().set("database.port", proxy.port());
            pipeline.source().set("binlog.read.timeout.ms", 3000);
            pipeline.source().set("database.query.timeout.ms", 3000);
            pipeline.sql(ONE_ROW);
            pipeline.start();
            pipeline.mirror("t");

            proxy.silence();
            // The new column needs the SQL connection as well.
            pipeline.sql("INSERT INTO t VALUES (1, 'a'); ALTER TABLE t ADD n INT DEFAULT 5");
            pipeline.mirror("t");
        }
    }

    /** The account logs in over TLS or not at all, so a load and a streamed change prove both connections. */
    @Test
    void loadsAndStreamsOverVerifiedTls(@TempDir Path folder) throws IOException {
        Stack stack = SharedStack.get(Kind.MYSQL);
        Database database = stack.database();
        Path authority = Files.writeString(
                folder.resolve("ca.pem"),
                database.value("SELECT CONVERT(LOAD_FILE(CONCAT(@@datadir, 'ca.pem')) USING ascii)"));
        database.run("CREATE USER encrypted IDENTIFIED BY '" + Database.PASSWORD + "' REQUIRE SSL;"
                + "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO encrypted");
        try (Pipeline pipeline = new Pipeline(stack, "tls")) {
            Pipeline.Side source = pipeline.source();
            pipeline.sql(ONE_ROW);
            source.set("database.user", "encrypted");
            source.set("database.ssl.mode", "disabled");
            pipeline.expectFailure(source, "Access denied", "TLS");
            source.set("database.ssl.mode", "verify_ca");
            pipeline.expectFailure(source, "not trusted");

            source.set("database.ssl.truststore", authority);
            pipeline.start();
            pipeline.mirror("t");
            pipeline.sql("UPDATE t SET pad = 'changed'");
            pipeline.mirror("t");
            pipeline.expectRecords("t", 1, "{\"op\": \"u\"}");
        }
    }
}
