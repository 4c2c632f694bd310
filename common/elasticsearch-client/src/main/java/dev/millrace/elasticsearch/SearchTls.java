package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.millrace.core.ParsedSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/** Whom to trust over HTTPS, and the certificate to show. Kafka's own code reads the files. */
public record SearchTls(SSLContext context, boolean checksHostName) {
    private static final String PREFIX = "elastic.https.";
    private static final String TRUST = "ssl.truststore";
    private static final String KEYS = "ssl.keystore";
    private static final String KEY_PASSWORD = "ssl.key.password";
    private static final String HOST_CHECK = PREFIX + "ssl.endpoint.identification.algorithm";
    private static final String LOCATION = ".location";
    private static final String PASSWORD = ".password";
    public static final String TRUSTSTORE = PREFIX + TRUST + LOCATION;

    static void define(ConfigDef settings) {
        settings.define(
                        TRUSTSTORE,
                        STRING,
                        "",
                        LOW,
                        "A PEM, PKCS #12 or JKS file of the authorities to trust. Without it, the JVM's are trusted.")
                .define(
                        PREFIX + TRUST + PASSWORD,
                        ConfigDef.Type.PASSWORD,
                        "",
                        LOW,
                        "That file's password, unless it is PEM.")
                .define(
                        PREFIX + KEYS + LOCATION,
                        STRING,
                        "",
                        LOW,
                        "A PEM, PKCS #12 or JKS file with a client certificate and its key. A PEM key is PKCS #8.")
                .define(
                        PREFIX + KEYS + PASSWORD,
                        ConfigDef.Type.PASSWORD,
                        "",
                        LOW,
                        "That file's password, unless it is PEM.")
                .define(
                        PREFIX + KEY_PASSWORD,
                        ConfigDef.Type.PASSWORD,
                        "",
                        LOW,
                        "The key's own password, if it has one.")
                .define(
                        HOST_CHECK,
                        STRING,
                        "https",
                        ConfigDef.CaseInsensitiveValidString.in("https", ""),
                        LOW,
                        "Empty accepts a trusted certificate that names another host.");
    }

    static SearchTls parse(ParsedSettings settings) {
        Map<String, Object> stores = new HashMap<>(store(settings, TRUST));
        stores.putAll(store(settings, KEYS));
        return new SearchTls(context(stores), !settings.text(HOST_CHECK).isEmpty());
    }

    /** Whether a request failed because the server's certificate is not to be trusted, which no retry mends. */
    public static boolean isDistrust(Throwable failure) {
        return failure instanceof CertificateException
                || failure instanceof SSLPeerUnverifiedException
                || (failure.getCause() != null && isDistrust(failure.getCause()));
    }

    /** Kafka's settings for one file, or none if it is not given or not usable. */
    private static Map<String, Object> store(ParsedSettings settings, String store) {
        String setting = PREFIX + store + LOCATION;
        String file = settings.text(setting);
        if (file.isEmpty()) {
            return Map.of();
        }
        try {
            boolean pem = Files.readString(Path.of(file), ISO_8859_1).contains("-----BEGIN");
            Map<String, Object> kafka =
                    new HashMap<>(Map.of(store + LOCATION, file, store + ".type", pem ? "PEM" : "JKS"));
            for (String name : new String[] {store + PASSWORD, KEY_PASSWORD}) {
                Password password = settings.getPassword(PREFIX + name);
                if (!password.value().isEmpty()) {
                    kafka.put(name, password);
                }
            }
            context(kafka);
            return kafka;
        } catch (IOException | InvalidPathException e) {
            settings.add(setting, "The worker cannot read " + file + ". Put the file on every worker.");
        } catch (KafkaException e) {
            settings.add(setting, "Check the file's format and password: " + e.getMessage());
        }
        return Map.of();
    }

    private static SSLContext context(Map<String, Object> stores) {
        try (DefaultSslEngineFactory factory = new DefaultSslEngineFactory()) {
            factory.configure(new ConfigDef().withClientSslSupport().parse(stores));
            return factory.sslContext();
        }
    }
}
