package dev.millrace.source.mysql.connection;

import static dev.millrace.source.mysql.connection.Refusals.assertOutage;
import static dev.millrace.source.mysql.connection.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.util.log.Loggers;

/** Logins to peers that a real server cannot be made to play. */
class MySqlLoginTest {
    private static final String PASSWORD = "open-sesame";

    @AutoClose
    private final ServerSocket listener = new ServerSocket(0, 10, InetAddress.getByName("127.0.0.1"));

    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

    MySqlLoginTest() throws IOException {}

    @ParameterizedTest
    @CsvSource({
        "mysql_native_password, mysql_clear_password",
        "mysql_clear_password, mysql_clear_password",
        "mysql_native_password, dialog"
    })
    void neverSendsThePasswordInClearWithoutTls(String first, String switched) throws InterruptedException {
        MySqlEndpoint endpoint =
                peerSaying(frame(0, greeting(first)) + frame(2, "\u00FE" + switched + "\0\4Password: "));
        assertRefused(endpoint, MySqlEndpoint.SSL_MODE, "password in clear");
        for (int login = 0; login < 3; login++) {
            assertThat(heard.take()).doesNotContain(PASSWORD);
        }
    }

    @Test
    void anotherProtocolIsTheWrongPort() {
        assertRefused(peerSaying("SSH-2.0-OpenSSH_9.2\r\n"), MySqlEndpoint.PORT, "3306");
    }

    @Test
    void theXProtocolIsTheWrongPort() {
        assertRefused(peerSaying(frame(0, "\13\10\5\32\0")), MySqlEndpoint.PORT, "3306");
    }

    @Test
    void aRefusalInPlaceOfTheGreetingKeepsItsCode() {
        assertOutage(
                peerSaying(frame(0, "\u00FF\20\4Too many connections")),
                MySqlEndpoint.HOSTNAME,
                "Too many connections");
    }

    @Test
    void aSilentPeerTimesOut() {
        MySqlEndpoint endpoint = TestServers.endpoint(listener.getLocalPort(), MySqlEndpoint.CONNECT_TIMEOUT, "50");
        assertOutage(endpoint, MySqlEndpoint.HOSTNAME, "timed out");
    }

    @Test
    void aPeerThatFallsSilentDuringTheLoginTimesOut() {
        peerSaying(frame(0, greeting("mysql_native_password")));
        MySqlEndpoint endpoint = TestServers.endpoint(listener.getLocalPort(), MySqlEndpoint.CONNECT_TIMEOUT, "200");
        assertOutage(endpoint, MySqlEndpoint.HOSTNAME, "timed out");
    }

    @Test
    void theDriverLogsNothing() {
        ServerChecks.problems(peerSaying(frame(0, "?")));
        assertThat(Loggers.getLogger(Writer.class).isErrorEnabled()).isFalse();
        assertThat(System.getProperty(Loggers.NO_LOGGER_PROPERTY)).isNull();
    }

    /** A peer that says its lines to each caller, then notes all that it is told. */
    private MySqlEndpoint peerSaying(String lines) {
        new Thread(() -> {
                    while (!listener.isClosed()) {
                        try (Socket caller = listener.accept()) {
                            caller.getOutputStream().write(lines.getBytes(ISO_8859_1));
                            heard.add(new String(caller.getInputStream().readAllBytes(), ISO_8859_1));
                        } catch (IOException e) {
                            heard.add(e.toString());
                        }
                    }
                })
                .start();
        return TestServers.endpoint(listener.getLocalPort(), MySqlEndpoint.PASSWORD, PASSWORD);
    }

    /** Offers protocol 4.1 and authentication plugins, and no TLS. */
    private static String greeting(String plugin) {
        return "\n8.0.36\0\1\0\0\0" + "12345678\0" + "\1\u0082" + "-\2\0" + "\10\0" + "\25" + "\0".repeat(10)
                + "123456789012\0" + plugin + "\0";
    }

    private static String frame(int sequence, String payload) {
        return (char) payload.length() + "\0\0" + (char) sequence + payload;
    }
}
