package dev.millrace.source.mysql.connection;

import dev.millrace.core.KeystoreFile;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SettingException;
import dev.millrace.core.SettingParsers;
import java.util.Locale;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.mariadb.jdbc.client.tls.MariaDbX509TrustingManager;

/** The TLS settings. The stores are read for each connection, so a renewed certificate needs no restart. */
record MySqlTls(SslMode mode, KeystoreFile truststore, KeystoreFile keystore) {
    static MySqlTls from(ParsedSettings config) {
        return new MySqlTls(
                SettingParsers.choice(SslMode.class, config.text(MySqlEndpoint.SSL_MODE)),
                store(config, MySqlEndpoint.TRUSTSTORE),
                store(config, MySqlEndpoint.KEYSTORE));
    }

    private static KeystoreFile store(ParsedSettings config, String setting) {
        String password = setting + ".password";
        return new KeystoreFile(setting, config.text(setting), password, MySqlEndpoint.secret(config, password));
    }

    /** Whether to encrypt a connection, given what the server offers. */
    boolean isUsed(boolean offered) {
        if (!offered && mode.compareTo(SslMode.REQUIRED) >= 0) {
            throw new SettingException(
                    MySqlEndpoint.SSL_MODE,
                    "The server does not offer TLS, which " + MySqlEndpoint.SSL_MODE + "="
                            + mode.name().toLowerCase(Locale.ROOT)
                            + " requires. Set ssl_cert and ssl_key on the server.");
        }
        return offered && mode != SslMode.DISABLED;
    }

    boolean hasKey() {
        return mode != SslMode.DISABLED && !keystore.file().isEmpty();
    }

    KeyManager[] keyManagers() {
        return mode == SslMode.DISABLED ? new KeyManager[0] : keystore.keyManagers(keystore.password());
    }

    TrustManager[] trustManagers() {
        return mode.compareTo(SslMode.VERIFY_CA) >= 0
                ? truststore.trustManagers()
                : new TrustManager[] {new MariaDbX509TrustingManager()};
    }

    SSLSocketFactory socketFactory() {
        return KeystoreFile.tlsContext(keyManagers(), trustManagers()).getSocketFactory();
    }

    /** How much is asked of TLS, from least to most. */
    enum SslMode {
        DISABLED,
        PREFERRED,
        REQUIRED,
        VERIFY_CA,
        VERIFY_IDENTITY
    }
}
