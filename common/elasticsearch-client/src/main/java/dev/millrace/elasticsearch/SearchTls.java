package dev.millrace.elasticsearch;

import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.millrace.core.KeystoreFile;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SettingException;
import java.security.cert.CertificateException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManager;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.types.Password;

/** The authorities to trust over HTTPS, and the client certificate to present. */
public record SearchTls(SSLContext context, boolean checksHostName) {
    private static final String PREFIX = "elastic.https.";
    private static final String TRUST = PREFIX + "ssl.truststore";
    private static final String KEYS = PREFIX + "ssl.keystore";
    private static final String KEY_PASSWORD = PREFIX + "ssl.key.password";
    private static final String HOST_CHECK = PREFIX + "ssl.endpoint.identification.algorithm";
    private static final String LOCATION = ".location";
    private static final String PASSWORD = ".password";
    private static final String PASSWORD_DOC = "That file's password, unless it is PEM.";
    static final String TRUSTSTORE = TRUST + LOCATION;

    static void define(ConfigDef settings) {
        settings.define(
                        TRUSTSTORE,
                        STRING,
                        "",
                        LOW,
                        "A PEM, PKCS #12 or JKS file of the authorities to trust. Without it, the JVM's are trusted.")
                .define(TRUST + PASSWORD, ConfigDef.Type.PASSWORD, "", LOW, PASSWORD_DOC)
                .define(
                        KEYS + LOCATION,
                        STRING,
                        "",
                        LOW,
                        "A PEM, PKCS #12 or JKS file with a client certificate and its key. A PEM key is PKCS #8.")
                .define(KEYS + PASSWORD, ConfigDef.Type.PASSWORD, "", LOW, PASSWORD_DOC)
                .define(KEY_PASSWORD, ConfigDef.Type.PASSWORD, "", LOW, "The key's own password, if it has one.")
                .define(
                        HOST_CHECK,
                        STRING,
                        "https",
                        ConfigDef.CaseInsensitiveValidString.in("https", ""),
                        LOW,
                        "Empty accepts a trusted certificate that names another host.");
    }

    static SearchTls parse(ParsedSettings settings) {
        TrustManager[] trusted = {};
        KeyManager[] keys = {};
        try {
            trusted = store(settings, TRUST).trustManagers();
        } catch (SettingException e) {
            settings.add(e.setting(), e.reason());
        }
        try {
            KeystoreFile store = store(settings, KEYS);
            Password own = settings.getPassword(KEY_PASSWORD);
            keys = store.keyManagers(own.value().isEmpty() ? store.password() : own);
        } catch (SettingException e) {
            settings.add(e.setting(), e.reason());
        }
        return new SearchTls(
                KeystoreFile.tlsContext(keys, trusted),
                !settings.text(HOST_CHECK).isEmpty());
    }

    /** Whether a request failed because the server's certificate is not to be trusted, which no retry mends. */
    public static boolean isDistrust(Throwable failure) {
        return failure instanceof CertificateException
                || failure instanceof SSLPeerUnverifiedException
                || (failure.getCause() != null && isDistrust(failure.getCause()));
    }

    private static KeystoreFile store(ParsedSettings settings, String store) {
        String location = store + LOCATION;
        String password = store + PASSWORD;
        return new KeystoreFile(location, settings.text(location), password, settings.getPassword(password));
    }
}
