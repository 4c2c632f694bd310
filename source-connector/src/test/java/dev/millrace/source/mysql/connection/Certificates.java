package dev.millrace.source.mysql.connection;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import okhttp3.tls.HeldCertificate;

/** Writes an authority, a server certificate for 127.0.0.1, a client's, and a stranger's, in each format in use. */
record Certificates(Path folder) {
    static final String PASSWORD = "store-secret";

    static Certificates write(Path folder) throws IOException, GeneralSecurityException {
        HeldCertificate authority = named("authority").certificateAuthority(0).build();
        HeldCertificate stranger = named("stranger").certificateAuthority(0).build();
        HeldCertificate server = named("server")
                .addSubjectAlternativeName("127.0.0.1")
                .signedBy(authority)
                .build();
        Files.writeString(folder.resolve("ca.pem"), authority.certificatePem());
        Files.writeString(folder.resolve("stranger.pem"), stranger.certificatePem());
        Files.writeString(
                folder.resolve("bundle.pem"),
                (stranger.certificatePem() + authority.certificatePem()).replace("\n", "\r\n"));
        Files.writeString(folder.resolve("server.pem"), server.certificatePem());
        Files.writeString(folder.resolve("server.key"), server.privateKeyPkcs8Pem());
        Certificates files = new Certificates(folder);
        files.store("ca.p12", authority, false);
        files.store("ca.jks", authority, false);
        HeldCertificate client = named("client").signedBy(authority).build();
        Files.writeString(folder.resolve("client.pem"), client.privateKeyPkcs8Pem() + client.certificatePem());
        files.store("client.p12", client, true);
        files.store("client.jks", client, true);
        files.store("stranger.p12", stranger, true);
        return files;
    }

    String path(String name) {
        return folder.resolve(name).toString();
    }

    private static HeldCertificate.Builder named(String name) {
        return new HeldCertificate.Builder().commonName(name).rsa2048();
    }

    private void store(String name, HeldCertificate held, boolean withKey)
            throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(name.endsWith(".jks") ? "JKS" : "PKCS12");
        store.load(null, null);
        if (withKey) {
            store.setKeyEntry(
                    "key", held.keyPair().getPrivate(), PASSWORD.toCharArray(), new Certificate[] {held.certificate()});
        } else {
            store.setCertificateEntry("certificate", held.certificate());
        }
        try (OutputStream file = Files.newOutputStream(folder.resolve(name))) {
            store.store(file, PASSWORD.toCharArray());
        }
    }
}
