package dev.millrace.source.mysql.connection;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.apache.kafka.common.config.AbstractConfig;
import org.mariadb.jdbc.client.tls.MariaDbX509TrustingManager;

/** The TLS settings, and the one place that applies them. */
record MySqlTls(SslMode mode, MySqlKeystore truststore, MySqlKeystore keystore) {

    static MySqlTls from(AbstractConfig config) {
        return new MySqlTls(
                SslMode.parse(MySqlEndpoint.text(config, MySqlEndpoint.SSL_MODE)),
                MySqlKeystore.from(config, MySqlEndpoint.TRUSTSTORE),
                MySqlKeystore.from(config, MySqlEndpoint.KEYSTORE));
    }

    /** Whether to encrypt a connection, given what the server offers. */
    boolean isUsed(boolean offered) throws LoginSettingException {
        if (!offered && mode.atLeast(SslMode.REQUIRED)) {
            throw new LoginSettingException(
                    MySqlEndpoint.SSL_MODE,
                    "The server does not offer TLS, which " + MySqlEndpoint.SSL_MODE + "=" + mode
                            + " requires. Set ssl_cert and ssl_key on the server.",
                    null);
        }
        return offered && mode != SslMode.DISABLED;
    }

    boolean hasKey() {
        return mode != SslMode.DISABLED && !keystore.file().isEmpty();
    }

    KeyManager[] keyManagers() throws LoginSettingException {
        return mode == SslMode.DISABLED ? new KeyManager[0] : keystore.keyManagers();
    }

    TrustManager[] trustManagers() throws LoginSettingException {
        return mode.atLeast(SslMode.VERIFY_CA)
                ? truststore.trustManagers()
                : new TrustManager[] {new MariaDbX509TrustingManager()};
    }

    SSLSocketFactory socketFactory() throws LoginSettingException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keyManagers(), trustManagers(), null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new LoginSettingException(MySqlEndpoint.SSL_MODE, "This JVM cannot set up TLS: " + e.getMessage(), e);
        }
    }

    /** Layers TLS on a socket. The host's name is checked in the handshake, before any credential is sent. */
    SSLSocket layer(SSLSocketFactory factory, Socket plain, String host) throws IOException {
        SSLSocket socket = (SSLSocket) factory.createSocket(plain, host, plain.getPort(), true);
        if (mode == SslMode.VERIFY_IDENTITY) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
        }
        return socket;
    }
}
