package dev.millrace.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.RunAccess;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Properties;

/** Writes a new key for each start of a run, with the settings by which the owner's programs use it. */
final class AccessFiles {
    /** The format demands a password. It is no secret, since the folder's permissions protect the key. */
    static final String STORE_PASSWORD = "millrace";

    private static final String ALIAS = "millrace";

    private AccessFiles() {}

    /** The key is also kept as PKCS #12, because Connect's REST server reads no PEM. */
    static Path keystore(RunAccess access) {
        return access.folder().resolve("identity.p12");
    }

    static void write(RunAccess access) throws IOException, GeneralSecurityException, InterruptedException {
        generateKey(keystore(access));
        char[] password = STORE_PASSWORD.toCharArray();
        KeyStore store = KeyStore.getInstance(keystore(access).toFile(), password);
        Files.writeString(
                access.identity(),
                pem("PRIVATE KEY", store.getKey(ALIAS, password).getEncoded())
                        + pem("CERTIFICATE", store.getCertificate(ALIAS).getEncoded()));
        access.writeAddresses();

        Properties kafka = new Properties();
        kafka.putAll(access.kafkaClientSettings());
        try (OutputStream file = Files.newOutputStream(access.folder().resolve("kafka.properties"))) {
            kafka.store(file, "For the --command-config of Kafka's tools");
        }
        String identity = access.identity().toString().replaceAll("[\\\\\"]", "\\\\$0");
        Files.writeString(
                access.folder().resolve("curlrc"),
                String.join(
                        "\n",
                        "proto-default = https",
                        "connect-to = \":" + access.port() + ":"
                                + URI.create(access.connectUrl()).getAuthority() + "\"",
                        "cacert = \"" + identity + "\"",
                        "cert = \"" + identity + "\"\n"));
    }

    /** Java has no API that makes a certificate, but every runtime has keytool. */
    private static void generateKey(Path keystore) throws IOException, InterruptedException {
        Files.deleteIfExists(keystore);
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-genkeypair", "-keyalg", "EC", "-alias", ALIAS));
        command.addAll(List.of("-dname", "CN=millrace", "-ext", "san=ip:127.0.0.1,dns:localhost"));
        command.addAll(List.of("-startdate", "-1y", "-validity", "36500", "-storetype", "PKCS12"));
        command.addAll(List.of("-keystore", keystore.toString(), "-storepass", STORE_PASSWORD));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // An agent in these options would ask for a port that this process holds.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"));
        Process keytool = builder.start();
        keytool.getOutputStream().close();
        String printed = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.waitFor() != 0) {
            throw new CommandException("Cannot make the run's key with " + command.get(0) + ": " + printed);
        }
    }

    private static String pem(String label, byte[] content) {
        String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n";
    }
}
