package dev.millrace.source.mysql.connection;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Collections;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.types.Password;

/** A file of keys or certificates. It is read for each connection, so a renewed certificate needs no restart. */
record MySqlKeystore(String setting, String file, Password password) {
    private static final int MAX_BYTES = 16 << 20;

    static MySqlKeystore from(AbstractConfig config, String setting) {
        return new MySqlKeystore(
                setting, MySqlEndpoint.text(config, setting), MySqlEndpoint.secret(config, passwordOf(setting)));
    }

    static String passwordOf(String setting) {
        return setting + ".password";
    }

    /** Proves our identity with the store's key, or offers none if no file is set. */
    KeyManager[] keyManagers() throws LoginSettingException {
        if (file.isEmpty()) {
            return new KeyManager[0];
        }
        try {
            KeyStore store = load();
            if (!holdsKey(store)) {
                throw unusable("holds no private key. Give a PKCS12 or JKS file with the client's key and certificate");
            }
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(store, password.value().toCharArray());
            return factory.getKeyManagers();
        } catch (IOException | GeneralSecurityException e) {
            throw unreadable(e);
        }
    }

    /** Trusts the store's certificates, or the JVM's if no file is set. */
    TrustManager[] trustManagers() throws LoginSettingException {
        try {
            KeyStore store = file.isEmpty() ? null : load();
            if (store != null && store.size() == 0) {
                throw unusable("shows no certificate. Add the server's CA to it, or set " + passwordOf(setting));
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return factory.getTrustManagers();
        } catch (IOException | GeneralSecurityException e) {
            throw unreadable(e);
        }
    }

    private KeyStore load() throws IOException, GeneralSecurityException, LoginSettingException {
        byte[] bytes = read();
        KeyStore store = KeyStore.getInstance("PKCS12"); // Reads JKS too.
        if (new String(bytes, StandardCharsets.ISO_8859_1).contains("-----BEGIN ")) {
            store.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(bytes))) {
                store.setCertificateEntry(Integer.toString(store.size()), certificate);
            }
        } else {
            String secret = password.value();
            store.load(new ByteArrayInputStream(bytes), secret.isEmpty() ? null : secret.toCharArray());
        }
        return store;
    }

    private byte[] read() throws IOException, LoginSettingException {
        try {
            Path path = Path.of(file);
            if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
                throw unusable("is not a readable file on this worker. Put it at that path on every worker");
            }
            if (Files.size(path) > MAX_BYTES) {
                throw unusable("is over 16 MiB, too large for a store of certificates. Check the path");
            }
            return Files.readAllBytes(path);
        } catch (InvalidPathException e) {
            throw unusable("is not a path");
        }
    }

    private static boolean holdsKey(KeyStore store) throws GeneralSecurityException {
        for (String alias : Collections.list(store.aliases())) {
            if (store.isKeyEntry(alias)) {
                return true;
            }
        }
        return false;
    }

    private LoginSettingException unusable(String why) {
        return new LoginSettingException(setting, file + " " + why + ".", null);
    }

    private LoginSettingException unreadable(Exception e) {
        if (e instanceof UnrecoverableKeyException || e.getCause() instanceof UnrecoverableKeyException) {
            String passwordSetting = passwordOf(setting);
            return new LoginSettingException(passwordSetting, passwordSetting + " does not open " + file + ".", e);
        }
        return new LoginSettingException(
                setting, file + " is not a PKCS12 or JKS store, nor PEM certificates (" + e.getMessage() + ").", e);
    }
}
