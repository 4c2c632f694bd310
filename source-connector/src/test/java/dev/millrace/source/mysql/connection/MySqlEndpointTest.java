package dev.millrace.source.mysql.connection;

import static dev.millrace.source.mysql.connection.MySqlEndpoint.HOSTNAME;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.KEYSTORE;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.SSL_MODE;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.TRUSTSTORE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.List;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings alone; nothing here connects. */
class MySqlEndpointTest {
    private static Certificates files;

    @BeforeAll
    static void writeCertificates(@TempDir Path folder) throws IOException, GeneralSecurityException {
        files = Certificates.write(folder);
        Files.writeString(folder.resolve("notes.txt"), "not a store");
    }

    @ParameterizedTest
    @ValueSource(strings = {"db.example.com", "my_db", "192.0.2.7", "::1", "[2001:db8::7]", "fe80::1%eth0"})
    void acceptsAHostHoweverItIsPadded(String host) {
        assertThat(endpoint(HOSTNAME, " " + host + "\r\n")).hasToString(host + ":3306");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "db:3306", "a,b", "db/?allowLocalInfile=true", "mysql://u:secret@db", "address=(host=db)"})
    void refusesAnythingMoreThanAHost(String host) {
        assertThatThrownBy(() -> endpoint(HOSTNAME, host))
                .isInstanceOf(ConfigException.class)
                .hasMessage("database.hostname must be one host name or IP address, without scheme, port or options.");
    }

    @Test
    void refusesAnUnknownSslMode() {
        assertThatThrownBy(() -> endpoint(SSL_MODE, "verify")).hasMessageContaining("VERIFY_IDENTITY");
    }

    @Test
    void showsNoSecret() {
        MySqlEndpoint endpoint = endpoint(MySqlEndpoint.PASSWORD, "secret", KEYSTORE + ".password", "secret");
        assertThat(endpoint + " " + endpoint.tls() + " " + endpoint.password()).doesNotContain("secret");
    }

    @ParameterizedTest
    @CsvSource({
        "truststore, absent.pem, '', truststore, not a readable file",
        "truststore, ., '', truststore, not a readable file",
        "truststore, notes.txt, '', truststore, not a PKCS12 or JKS store",
        "truststore, ca.p12, '', truststore, set database.ssl.truststore.password",
        "truststore, ca.p12, wrong, truststore.password, does not open",
        "truststore, ca.jks, wrong, truststore.password, does not open",
        "keystore, client.p12, wrong, keystore.password, does not open",
        "keystore, client.p12, '', keystore.password, does not open",
        "keystore, ca.p12, store-secret, keystore, holds no private key",
        "keystore, server.pem, '', keystore, holds no private key"
    })
    void explainsABadStore(String store, String file, String password, String blamed, String reason) {
        String setting = "database.ssl." + store;
        MySqlEndpoint endpoint =
                endpoint(SSL_MODE, "verify_ca", setting, files.path(file), setting + ".password", password);
        assertThat(LoginChecks.stores(endpoint)).singleElement().satisfies(problem -> {
            assertThat(problem.message()).contains(reason);
            assertThat(problem.setting()).isEqualTo("database.ssl." + blamed);
        });
    }

    @Test
    void reportsBothStoresAtOnce() {
        List<ServerProblem> problems = LoginChecks.stores(
                endpoint(SSL_MODE, "verify_ca", TRUSTSTORE, files.path("a"), KEYSTORE, files.path("b")));
        assertThat(problems).extracting(ServerProblem::setting).containsExactly(TRUSTSTORE, KEYSTORE);
    }

    @Test
    void explainsAnUnknownHost() {
        ServerProblem problem = LoginChecks.explain(endpoint(), new SQLException(new UnknownHostException("db")));
        assertThat(problem.setting()).isEqualTo(HOSTNAME);
        assertThat(problem.message()).contains("cannot resolve");
    }

    @Test
    void foldsNamesOnlyWhereTheServerDoes() {
        TableId table = new TableId("Shop", "ΟΔΟΣ");
        assertThat(new ServerInfo(false, 80036, "", true, true, false).fold(table))
                .isEqualTo(new TableId("shop", "οδοσ"));
        assertThat(new ServerInfo(false, 80036, "", true, false, false).fold(table))
                .isEqualTo(table);
    }

    private static MySqlEndpoint endpoint(String... settings) {
        return TestServers.endpoint(3306, settings);
    }
}
