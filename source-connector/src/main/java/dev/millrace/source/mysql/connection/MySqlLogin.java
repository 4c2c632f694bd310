package dev.millrace.source.mysql.connection;

import dev.millrace.core.SettingException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Objects;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.plugin.tls.main.DefaultTlsSocketPlugin;
import org.mariadb.jdbc.util.ConfigurableSocketFactory;

/**
 * Logs in to MySQL. We open the socket and the JDBC driver authenticates over it. So the binlog connection, which takes
 * the socket over afterwards, is secured and authenticated exactly as an SQL connection is.
 */
final class MySqlLogin {

    private static final String TLS_HOOK = "millrace";
    private static final String SESSION_VARIABLES = """
            SET NAMES utf8mb4,
                time_zone = '+00:00',
                sql_mode = 'ALLOW_INVALID_DATES',
                autocommit = 1,
                completion_type = 'NO_CHAIN',
                sql_select_limit = 18446744073709551615,
                group_concat_max_len = 1073741824,
                sql_big_selects = 1,
                sql_auto_is_null = 0,
                sql_quote_show_create = 1,
                wait_timeout = 28800,
                net_write_timeout = 3600,
            """;

    static {
        DriverPatches.install();
    }

    private MySqlLogin() {}

    static Connection connect(LoginSocket socket) throws SQLException {
        MySqlEndpoint endpoint = socket.endpoint();
        IamLogin iam = endpoint.iam();
        try {
            String password = iam == null ? endpoint.password().value() : iam.token(endpoint);
            socket.connect(new InetSocketAddress(endpoint.host(), endpoint.port()), endpoint.connectTimeoutMs());
            socket.setSoTimeout(endpoint.connectTimeoutMs());
            Configuration configuration =
                    configuration(socket, password, endpoint.tls().isUsed(socket.serverOffersTls()));
            // The driver makes its hooks from their class names, and passes them only its configuration.
            configuration.nonMappedOptions().put(LoginSocket.class.getName(), socket);
            Connection connection = Driver.connect(configuration);
            connection.setNetworkTimeout(Runnable::run, endpoint.queryTimeoutMs());
            prepareSession(connection, endpoint.queryTimeoutMs());
            return connection;
        } catch (IOException e) {
            throw abandon(socket, new NoGreetingException(endpoint, e));
        } catch (SQLException e) {
            throw abandon(socket, iam == null ? e : IamLogin.explain(e));
        } catch (SettingException e) {
            throw abandon(socket, new SQLException(e.reason(), e));
        } catch (RuntimeException e) {
            throw abandon(socket, new SQLException("The login at " + endpoint + " went wrong: " + e, e));
        }
    }

    /** Logs in and takes the socket from the driver, which never touches it again. */
    static PacketChannel openChannel(LoginSocket socket, Duration readTimeout, @Nullable ServerInfo expected)
            throws IOException, SQLException {
        Connection connection = connect(socket);
        try {
            if (expected != null) {
                expected.requireSame(ServerInfo.of(connection));
            }
            return socket.toChannel(readTimeout);
        } catch (IOException | SQLException e) {
            Jdbc.discard(socket);
            throw e;
        }
    }

    /** Returns the socket beneath a connection from {@link #connect}, or null for any other connection. */
    static @Nullable Socket socketOf(Connection connection) {
        return connection instanceof org.mariadb.jdbc.Connection ours
                ? socketOf(ours.getContext().getConf())
                : null;
    }

    private static @Nullable Socket socketOf(Configuration configuration) {
        return (Socket) configuration.nonMappedOptions().get(LoginSocket.class.getName());
    }

    private static Configuration configuration(LoginSocket socket, String password, boolean encrypted)
            throws SQLException {
        MySqlEndpoint endpoint = socket.endpoint();
        // A builder that does not come from a URL lacks a field that the driver needs.
        return Configuration.parse("jdbc:mariadb://localhost/").toBuilder()
                // The socket is connected, so this is only a label. The driver refuses some legal names, such as my_db.
                .addresses(HostAddress.from(socket.getInetAddress().getHostAddress(), endpoint.port()))
                .socketFactory(SocketHook.class.getName())
                .tlsSocketType(TLS_HOOK)
                .sslMode(encrypted ? "trust" : "disable") // LoginSocket does the verifying.
                .fallbackToSystemKeyStore(false)
                .user(endpoint.user())
                .password(password)
                .allowPublicKeyRetrieval(true)
                .allowLocalInfile(false)
                .permitRedirect(false)
                // The driver's own deadline fails with no code or cause to tell it by, so the socket times each step.
                .connectTimeout(0)
                .socketTimeout(endpoint.connectTimeoutMs())
                .tcpKeepAlive(true)
                .tinyInt1isBit(false)
                .yearIsDateType(false)
                .jdbcCompliantTruncation(false)
                .connectionTimeZone("UTC")
                .connectionAttributes("program_name:millrace")
                .build();
    }

    /** Pins the session variables that could change what a query returns, whatever the server's defaults are. */
    private static void prepareSession(Connection connection, int queryTimeoutMs) throws SQLException {
        String timeLimit = ServerInfo.isMariaDb(connection) ? "max_statement_time" : "max_execution_time";
        // A query behind a metadata lock gives up before we do, so that retries do not pile up on the server.
        int lockWaitSeconds = Math.max(1, queryTimeoutMs / 2000);
        Jdbc.run(
                connection,
                SESSION_VARIABLES + timeLimit + " = 0, lock_wait_timeout = " + lockWaitSeconds,
                "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        try {
            // Only a warning tells that a value was cut, and the server drops those after the first 64 or 1,024.
            Jdbc.run(connection, "SET max_error_count = 65535");
        } catch (SQLException e) {
            GrantChecks.requireDenied(e); // Some releases of MySQL 8.0 let only administrators set it.
        }
    }

    private static <E extends Exception> E abandon(Socket socket, E failure) {
        Jdbc.discard(socket);
        return failure;
    }

    /** The server could not be reached, or said nothing. */
    static final class NoGreetingException extends SQLTransientConnectionException {
        NoGreetingException(MySqlEndpoint endpoint, IOException cause) {
            super("No answer from " + endpoint + ": " + cause, "08001", cause);
        }
    }

    /** Hands the driver the connected socket. */
    public static final class SocketHook extends ConfigurableSocketFactory {
        private @Nullable Socket socket;

        @Override
        public void setConfiguration(Configuration configuration, String host) {
            socket = socketOf(configuration);
        }

        @Override
        public Socket createSocket() {
            return Objects.requireNonNull(socket);
        }

        @Override
        public Socket createSocket(String host, int port) {
            return createSocket();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            return createSocket();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
            return createSocket();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
            return createSocket();
        }
    }

    /** Hands the driver our TLS socket in place of one from its own factory. */
    public static final class TlsHook extends DefaultTlsSocketPlugin {
        @Override
        public String type() {
            return TLS_HOOK;
        }

        @Override
        public SSLSocket createSocket(Socket socket, SSLSocketFactory driversOwn) throws IOException {
            return ((LoginSocket) socket).startTls();
        }
    }
}
