package dev.millrace.source.mysql.connection;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import javax.net.SocketFactory;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.plugin.TlsSocketPlugin;
import org.mariadb.jdbc.util.log.Loggers;

/**
 * One login. The socket and its TLS are ours and the JDBC driver authenticates over them, so the binlog connection,
 * which takes the socket over afterwards, is secured and authenticated exactly as an SQL connection is.
 */
final class MySqlLogin {
    /** The driver makes its hooks from their class names, on the connecting thread; this is how they find us. */
    private static final ThreadLocal<MySqlLogin> CURRENT = new ThreadLocal<>();

    private static final Map<Connection, Socket> SOCKETS = Collections.synchronizedMap(new WeakHashMap<>());
    private static final String TLS_HOOK = "millrace";

    static {
        silenceDriver();
        DriverVectorSupport.install();
    }

    private final MySqlEndpoint endpoint;
    private final SSLSocketFactory tlsSockets;
    private final GreetedSocket plain = new GreetedSocket();
    private Socket outermost = plain;

    MySqlLogin(MySqlEndpoint endpoint) throws LoginSettingException {
        this.endpoint = endpoint;
        this.tlsSockets = endpoint.tls().socketFactory();
    }

    Connection connect() throws SQLException {
        CURRENT.set(this);
        try {
            int timeout = endpoint.connectTimeoutMs();
            plain.connect(new InetSocketAddress(endpoint.host(), endpoint.port()), timeout);
            plain.setSoTimeout(timeout);
            Connection connection = Driver.connect(configuration(endpoint.tls().isUsed(plain.offersTls())));
            SessionVariables.prepare(connection, endpoint.queryTimeoutMs());
            SOCKETS.put(connection, plain);
            return connection;
        } catch (IOException e) {
            throw abandon(new NoGreeting(endpoint, e));
        } catch (SQLException e) {
            throw abandon(e);
        } catch (RuntimeException e) {
            throw abandon(new SQLException("The login at " + endpoint + " went wrong: " + e, e));
        } finally {
            CURRENT.remove();
        }
    }

    /** Logs in and takes the socket from the driver, which never touches it again. */
    PacketChannel openWire(int readTimeoutMs) throws IOException, SQLException {
        connect();
        try {
            outermost.setSoTimeout(readTimeoutMs);
            return new PacketChannel(outermost.getInputStream(), outermost.getOutputStream(), plain);
        } catch (IOException e) {
            throw abandon(e);
        }
    }

    /** The socket beneath a connection from {@link #connect}, and beneath any TLS. */
    static @Nullable Socket socketOf(Connection connection) {
        return SOCKETS.get(connection);
    }

    private Configuration configuration(boolean encrypted) throws SQLException {
        // A builder that does not come from a URL lacks a field that the driver needs.
        return Configuration.parse("jdbc:mariadb://localhost/").toBuilder()
                // Only a label, as the socket is connected. The driver would refuse some legal names, such as my_db.
                .addresses(HostAddress.from(plain.getInetAddress().getHostAddress(), endpoint.port()))
                .socketFactory(SocketHook.class.getName())
                .tlsSocketType(TLS_HOOK)
                .sslMode(encrypted ? "trust" : "disable") // What is verified is up to Tls.
                .user(endpoint.user())
                .password(endpoint.password().value())
                .allowPublicKeyRetrieval(true)
                .allowLocalInfile(false)
                .permitRedirect(false)
                .connectTimeout(endpoint.connectTimeoutMs())
                .socketTimeout(endpoint.queryTimeoutMs())
                .tcpKeepAlive(true)
                .tinyInt1isBit(false)
                .yearIsDateType(false)
                .jdbcCompliantTruncation(false)
                .connectionTimeZone("UTC")
                .connectionAttributes("program_name:millrace")
                .build();
    }

    /**
     * The driver logs keys with its queries at DEBUG, and the password with its packets at TRACE. Its only switch is a
     * system property, set just long enough for this plugin's copy of it to look.
     */
    private static void silenceDriver() {
        String before = System.setProperty(Loggers.NO_LOGGER_PROPERTY, "true");
        Loggers.init();
        if (before == null) {
            System.clearProperty(Loggers.NO_LOGGER_PROPERTY);
        } else {
            System.setProperty(Loggers.NO_LOGGER_PROPERTY, before);
        }
    }

    private <E extends Exception> E abandon(E failure) {
        try {
            plain.close();
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }

    /** The server could not be reached, or said nothing. */
    static final class NoGreeting extends SQLTransientConnectionException {
        private static final long serialVersionUID = 1L;

        NoGreeting(MySqlEndpoint endpoint, IOException cause) {
            super("No answer from " + endpoint + ": " + cause, "08001", cause);
        }
    }

    /** Hands the driver the connected socket. */
    public static final class SocketHook extends SocketFactory {
        @Override
        public Socket createSocket() {
            return CURRENT.get().plain;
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
    public static final class TlsHook implements TlsSocketPlugin {
        @Override
        public String type() {
            return TLS_HOOK;
        }

        @Override
        public SSLSocket createSocket(Socket socket, SSLSocketFactory driversOwn) throws IOException {
            MySqlLogin login = CURRENT.get();
            SSLSocket secured = login.endpoint.tls().layer(login.tlsSockets, socket, login.endpoint.host());
            login.outermost = secured;
            return secured;
        }

        @Override
        public TrustManager[] getTrustManager(Configuration config, ExceptionFactory errors, HostAddress host) {
            return new TrustManager[0];
        }

        @Override
        public KeyManager[] getKeyManager(Configuration config, ExceptionFactory errors) {
            return new KeyManager[0];
        }

        @Override
        public void verify(String host, SSLSession session, long serverThreadId) {
            throw new IllegalStateException("The handshake verifies the host, not the driver");
        }
    }
}
