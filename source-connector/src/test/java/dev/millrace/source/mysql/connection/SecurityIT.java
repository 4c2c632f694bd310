package dev.millrace.source.mysql.connection;

import static dev.millrace.source.mysql.connection.MySqlEndpoint.HOSTNAME;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.KEYSTORE;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.PASSWORD;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.SSL_MODE;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.TRUSTSTORE;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.USER;
import static dev.millrace.source.mysql.connection.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** TLS and authentication, each case on both the SQL and the binlog connection. */
@ParameterizedClass
@MethodSource("servers")
record SecurityIT(Database database) {
    private static final String TLS_VERSION = "SHOW SESSION STATUS LIKE 'Ssl_version'";

    private static Certificates files;

    @BeforeAll
    static void writeCertificates(@TempDir Path folder) throws IOException, GeneralSecurityException {
        files = Certificates.write(folder);
    }

    static Stream<Database> servers() {
        return TestServers.kinds()
                // The testbed's 5.7 is built with yaSSL, which has no TLS version in common with Java 17.
                .map(kind -> kind == Database.Kind.MYSQL_5_7 ? Database.Kind.MYSQL_8_0 : kind)
                .map(kind -> Database.start(
                        kind,
                        "--ssl-ca=" + files.path("ca.pem"),
                        "--ssl-cert=" + files.path("server.pem"),
                        "--ssl-key=" + files.path("server.key")));
    }

    @Test
    void encryptsUnlessDisabled() throws Exception {
        assertConnects(endpoint(), true);
        assertConnects(endpoint(SSL_MODE, " Required "), true);
        assertConnects(endpoint(SSL_MODE, "DISABLED"), false);
    }

    @Test
    void verifiesAgainstATruststoreOfAnyFormat() throws Exception {
        for (String store : List.of("ca.pem", "bundle.pem", "ca.p12", "ca.jks")) {
            assertConnects(verifying("verify_identity", store, "127.0.0.1"), true);
        }
    }

    @Test
    void refusesAServerSignedByAnotherAuthority() {
        assertRefused(verifying("verify_ca", "stranger.pem", "127.0.0.1"), TRUSTSTORE, "not trusted");
        assertRefused(endpoint(SSL_MODE, "verify_identity"), TRUSTSTORE, "not trusted");
    }

    @Test
    void onlyVerifyIdentityChecksTheName() throws Exception {
        assertConnects(verifying("verify_ca", "ca.pem", "localhost"), true);
        assertRefused(verifying("verify_identity", "ca.pem", "localhost"), HOSTNAME, "not for this host");
    }

    @Test
    void presentsAClientCertificate() throws Exception {
        TestServers.createUser(database, "certified", "IDENTIFIED BY 'sync' REQUIRE SUBJECT '/CN=client'");
        assertConnects(certified("client.p12"), true);
        assertConnects(certified("client.jks"), true);
        assertConnects(certified("client.pem"), true);
        assertRefused(endpoint(USER, "certified"), PASSWORD, KEYSTORE);
        assertThat(ServerChecks.problems(certified("stranger.p12")))
                .singleElement()
                .satisfies(problem -> {
                    assertThat(problem.message()).contains("ssl_ca");
                    assertThat(problem.setting()).isEqualTo(KEYSTORE);
                });
    }

    @Test
    void explainsAServerThatInsistsOnTls() throws SQLException {
        try (Connection root = database.connect();
                Statement statement = root.createStatement()) {
            statement.execute("SET GLOBAL require_secure_transport = ON");
            try {
                if (database.kind() == Database.Kind.MARIADB_10) { // It says only that access is denied.
                    assertRefused(endpoint(SSL_MODE, "disabled"), PASSWORD, "require_secure_transport");
                } else {
                    assertRefused(endpoint(SSL_MODE, "disabled"), SSL_MODE, "accepts only TLS");
                }
            } finally {
                statement.execute("SET GLOBAL require_secure_transport = OFF");
            }
        }
    }

    /** A new account is not in caching_sha2_password's cache, so its first login takes the long way. */
    @Test
    void logsInWithTheServersStrongestPluginOnAFirstAndASecondTry() throws Exception {
        String password = "pä?ss&wörd=€ longer than one twenty-byte scramble";
        String identified = "IDENTIFIED BY '" + password + "'";
        if (database.kind().isMariaDb()) {
            database.run("INSTALL SONAME 'auth_ed25519'");
            identified = "IDENTIFIED VIA ed25519 USING PASSWORD('" + password + "')";
        }
        for (String mode : List.of("disabled", "required")) {
            TestServers.createUser(database, "sql_" + mode, identified);
            TestServers.createUser(database, "wire_" + mode, identified);
            for (int attempt = 0; attempt < 2; attempt++) {
                boolean encrypted = mode.equals("required");
                assertSql(endpoint(USER, "sql_" + mode, PASSWORD, password, SSL_MODE, mode), encrypted);
                assertWire(endpoint(USER, "wire_" + mode, PASSWORD, password, SSL_MODE, mode), encrypted);
            }
        }
    }

    private MySqlEndpoint endpoint(String... settings) {
        return TestServers.endpoint(database, settings);
    }

    private MySqlEndpoint verifying(String mode, String store, String host) {
        return endpoint(
                SSL_MODE,
                mode,
                HOSTNAME,
                host,
                TRUSTSTORE,
                files.path(store),
                TRUSTSTORE + ".password",
                Certificates.PASSWORD);
    }

    private MySqlEndpoint certified(String store) {
        return endpoint(USER, "certified", KEYSTORE, files.path(store), KEYSTORE + ".password", Certificates.PASSWORD);
    }

    private static void assertConnects(MySqlEndpoint endpoint, boolean encrypted) throws IOException, SQLException {
        assertSql(endpoint, encrypted);
        assertWire(endpoint, encrypted);
    }

    private static void assertSql(MySqlEndpoint endpoint, boolean encrypted) throws SQLException {
        try (Connection connection = endpoint.connect()) {
            assertThat(ResultRow.all(connection, TLS_VERSION)
                            .get(0)
                            .get("Value")
                            .contains("TLSv1."))
                    .isEqualTo(encrypted);
        }
    }

    private static void assertWire(MySqlEndpoint endpoint, boolean encrypted) throws IOException, SQLException {
        try (PacketChannel wire = endpoint.openChannel(TestServers.PATIENCE)) {
            String row = new String(TestServers.firstRow(wire, TLS_VERSION), UTF_8);
            assertThat(row).contains("Ssl_version");
            assertThat(row.contains("TLSv1.")).isEqualTo(encrypted);
        }
    }
}
