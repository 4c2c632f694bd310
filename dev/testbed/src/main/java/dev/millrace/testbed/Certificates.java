package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate for 127.0.0.1 and no other name, generated on first use. */
public final class Certificates {
    /** Opens the PKCS12 stores. */
    public static final String PASSWORD = "testbed";

    private Certificates() {}

    /** The certificate in PEM form. */
    public static Path pem() {
        return folder().resolve("node.pem");
    }

    /** A PKCS12 store that trusts the certificate. */
    public static Path trustStore() {
        return folder().resolve("trust.p12");
    }

    static byte[] keyStoreBytes() {
        return attempt("read the key store", () -> Files.readAllBytes(folder().resolve("node.p12")));
    }

    static byte[] trustStoreBytes() {
        return attempt("read the trust store", () -> Files.readAllBytes(trustStore()));
    }

    static SSLContext trustingContext() {
        return attempt("read the trust store", () -> {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(KeyStore.getInstance(trustStore().toFile(), PASSWORD.toCharArray()));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        });
    }

    static SSLContext serverContext() {
        return attempt("read the key store", () -> {
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(
                    KeyStore.getInstance(folder().resolve("node.p12").toFile(), PASSWORD.toCharArray()),
                    PASSWORD.toCharArray());
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        });
    }

    private static Path folder() {
        return Cache.SHARED.folder("certificates", folder -> {
            for (String step : List.of(
                    "-genkeypair -keystore node.p12 -keyalg RSA -validity 7300 -dname CN=testbed -ext san=ip:127.0.0.1",
                    "-exportcert -keystore node.p12 -rfc -file node.pem",
                    "-importcert -keystore trust.p12 -noprompt -file node.pem")) {
                Path keytool = Machine.JAVA_HOME.resolve("bin/keytool");
                new Command(keytool, List.of(step.split(" ")), "-alias", "node", "-storepass", PASSWORD)
                        .in(folder)
                        .run();
            }
        });
    }
}
