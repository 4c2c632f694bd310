package dev.millrace.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.KeySpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/**
 * A PEM, PKCS12 or JKS file of keys or certificates. Each call reads the file again, and throws a
 * {@link SettingException} if it is unusable.
 *
 * @param file the path, or "" if the user has set none
 */
public record KeystoreFile(String setting, String file, String passwordSetting, Password password) {
    private static final int MAX_BYTES = 16 << 20;
    private static final Pattern PEM_CERTIFICATE = Pattern.compile("BEGIN [^-]*(?:CERTIFICATE|PKCS7)-+([^-]*)");
    private static final Pattern PEM_KEY = Pattern.compile("BEGIN (ENCRYPTED )?[^-]*PRIVATE KEY-+([^-]*)");

    /** Offers the file's key to servers, or no key if no file is set. */
    public KeyManager[] keyManagers(Password keyPassword) {
        if (file.isEmpty()) {
            return new KeyManager[0];
        }
        char[] secret = keyPassword.value().toCharArray();
        try {
            KeyStore store = load(secret);
            for (String alias : Collections.list(store.aliases())) {
                if (store.isKeyEntry(alias)) {
                    KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
                    factory.init(store, secret);
                    return factory.getKeyManagers();
                }
            }
            throw unusable(file + " holds no private key. Give a file with the client's key and certificate.");
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw explain(e);
        }
    }

    /** Trusts the file's certificates, or the JVM's if no file is set. */
    public TrustManager[] trustManagers() {
        try {
            KeyStore store = file.isEmpty() ? null : load(null);
            if (store != null && store.size() == 0) {
                throw unusable(
                        file + " shows no certificate. Add the server's CA to it, or set " + passwordSetting + ".");
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return factory.getTrustManagers();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw explain(e);
        }
    }

    public static SSLContext tlsContext(KeyManager[] keys, TrustManager[] trusted) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys, trusted, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM cannot set up TLS.", e);
        }
    }

    /** A PEM file's key is loaded only if {@code keyPassword} is given. */
    private KeyStore load(char @Nullable [] keyPassword) throws IOException, GeneralSecurityException {
        byte[] bytes = read();
        String text = new String(bytes, ISO_8859_1);
        KeyStore store = KeyStore.getInstance("PKCS12"); // This type reads JKS too.
        if (!text.contains("-----BEGIN ")) {
            String secret = password.value();
            store.load(new ByteArrayInputStream(bytes), secret.isEmpty() ? null : secret.toCharArray());
            return store;
        }
        store.load(null, null);
        List<Certificate> chain = new ArrayList<>();
        for (Matcher block = PEM_CERTIFICATE.matcher(text); block.find(); ) {
            byte[] der = Base64.getMimeDecoder().decode(block.group(1));
            chain.addAll(CertificateFactory.getInstance("X.509").generateCertificates(new ByteArrayInputStream(der)));
        }
        for (Certificate certificate : chain) {
            store.setCertificateEntry(Integer.toString(store.size()), certificate);
        }
        Matcher key = PEM_KEY.matcher(text);
        if (keyPassword != null && !chain.isEmpty() && key.find()) {
            byte[] der = Base64.getMimeDecoder().decode(key.group(2));
            KeySpec spec = key.group(1) == null ? new PKCS8EncodedKeySpec(der) : decrypt(der, keyPassword);
            KeyFactory keys = KeyFactory.getInstance(chain.get(0).getPublicKey().getAlgorithm());
            store.setKeyEntry("key", keys.generatePrivate(spec), keyPassword, chain.toArray(Certificate[]::new));
        }
        return store;
    }

    private static KeySpec decrypt(byte[] der, char[] password) throws IOException, GeneralSecurityException {
        EncryptedPrivateKeyInfo key = new EncryptedPrivateKeyInfo(der);
        SecretKey secret = SecretKeyFactory.getInstance(key.getAlgName()).generateSecret(new PBEKeySpec(password));
        Cipher cipher = Cipher.getInstance(key.getAlgName());
        cipher.init(Cipher.DECRYPT_MODE, secret, key.getAlgParameters());
        return key.getKeySpec(cipher);
    }

    private byte[] read() {
        try {
            Path path = Path.of(file);
            if (Files.size(path) > MAX_BYTES) {
                throw unusable(file + " is over 16 MiB, too large for a store of certificates. Check the path.");
            } else if (!Files.isRegularFile(path)) {
                throw new IOException();
            }
            return Files.readAllBytes(path);
        } catch (IOException | InvalidPathException e) {
            throw unusable(
                    "The worker cannot read " + file + ": it is not a readable file. Put the file on every worker.");
        }
    }

    private SettingException unusable(String message) {
        return new SettingException(setting, message);
    }

    private SettingException explain(Exception e) {
        if (e instanceof UnrecoverableKeyException || e.getCause() instanceof UnrecoverableKeyException) {
            return new SettingException(passwordSetting, passwordSetting + " does not open " + file + ".");
        }
        return unusable(file + " is not a PKCS12 or JKS store, nor PEM with any key in PKCS #8 (" + e.getMessage()
                + "). Check its format and password.");
    }
}
