package dev.millrace.source.mysql.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.ParsedSettings;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Database.Kind;
import dev.millrace.testbed.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;

/** The servers that connections are tested on, and endpoints that lead to them. */
public final class TestServers {
    public static final Duration PATIENCE = Duration.ofMinutes(1);

    private TestServers() {}

    /** MySQL and MariaDB, or only the one that {@code -Dmillrace.database} names. */
    public static Stream<Kind> kinds() {
        return System.getProperty("millrace.database") == null
                ? Stream.of(Kind.MYSQL, Kind.MARIADB)
                : Stream.of(Kind.selected());
    }

    /** Logs in with the three grants, unless the pairs of setting and value say otherwise. */
    public static MySqlEndpoint endpoint(Database database, String... settings) {
        return endpoint(database.port(), settings);
    }

    static MySqlEndpoint endpoint(int loopbackPort, String... settings) {
        Map<String, String> all = new HashMap<>(Map.of(
                MySqlEndpoint.HOSTNAME,
                "127.0.0.1",
                MySqlEndpoint.PORT,
                Integer.toString(loopbackPort),
                MySqlEndpoint.USER,
                Database.USER,
                MySqlEndpoint.PASSWORD,
                Database.PASSWORD));
        for (int i = 0; i < settings.length; i += 2) {
            all.put(settings[i], settings[i + 1]);
        }
        return MySqlEndpoint.from(new ParsedSettings(MySqlEndpoint.define(new ConfigDef()), all).throwIfAny());
    }

    /** Rewrites replication statements for the servers that no longer know MASTER and SLAVE. */
    public static String inDialect(Kind kind, String sql) {
        return kind.isMariaDb() || kind == Kind.MYSQL_5_7
                ? sql
                : sql.replace("MASTER TO", "REPLICATION SOURCE TO")
                        .replace("MASTER", "SOURCE")
                        .replace("SLAVE", "REPLICA");
    }

    /** MariaDB shows a user with the three grants that it is a replica only once its appliers run. */
    public static void awaitAppliers(Database replica, int count) {
        if (replica.kind().isMariaDb()) {
            Wait.upTo(PATIENCE)
                    .until(
                            "the appliers run",
                            () -> replica.query("SHOW STATUS LIKE 'Slaves_running'")
                                    .get(0)
                                    .contains(String.valueOf(count)));
        }
    }

    /** A connection on which these bytes arrive, whatever is sent. */
    public static PacketChannel replaying(InputStream frames) {
        return new PacketChannel(frames, OutputStream.nullOutputStream(), frames);
    }

    /** Creates an account with the three grants; {@code clauses} follow its name in CREATE USER. */
    static void createUser(Database database, String name, String clauses) {
        database.run("CREATE USER %1$s %2$s; GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %1$s"
                .formatted(name, clauses));
    }

    /** The packet that holds the first row of a query. */
    static byte[] firstRow(PacketChannel wire, String query) throws IOException, SQLException {
        wire.send(("\3" + query).getBytes(UTF_8));
        for (int columns = wire.read()[0]; columns > 0; columns--) {
            wire.read();
        }
        return wire.read();
    }
}
