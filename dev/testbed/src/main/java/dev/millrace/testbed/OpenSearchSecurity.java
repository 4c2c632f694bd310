package dev.millrace.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** OpenSearch's security plugin, with the users and the certificate that a secured Elasticsearch node has. */
final class OpenSearchSecurity {
    static final String NAME = "opensearch-security";

    /** The plugin runs only on its own release, and this is the newest for which Maven Central has it. */
    private static final String VERSION = "3.4.0";

    private static final String BASIC_LOGIN = """
            config:
              dynamic:
                authc:
                  basic:
                    http_enabled: true
                    order: 0
                    http_authenticator: {type: basic, challenge: true}
                    authentication_backend: {type: intern}
            """;

    private OpenSearchSecurity() {}

    /** A bare OpenSearch with the plugin installed. */
    static Path distribution() {
        String name = "opensearch-" + VERSION;
        Path server = MavenArtifacts.unpack(
                name + "-bare", "org.opensearch.distribution.integ-test-zip:opensearch:" + VERSION + ":zip");
        Path plugin =
                MavenArtifacts.unpack(NAME + "-" + VERSION, "org.opensearch.plugin:" + NAME + ":" + VERSION + ".0:zip");
        Path library = MavenArtifacts.jars("commons-collections4", "org.apache.commons:commons-collections4:4.5.0:jar");
        return Cache.SHARED.folder(name + "-secured", home -> {
            Path installed = home.resolve("plugins").resolve(NAME);
            new Command("cp", "-R", server.resolve(name) + "/.", home).run();
            Files.createDirectories(home.resolve("plugins"));
            new Command("cp", "-R", plugin, installed).run();
            // The plugin extends workload management, which the bare server lacks, and takes one library from there.
            new Command("cp", "-R", library + "/.", installed).run();
            Path descriptor = installed.resolve("plugin-descriptor.properties");
            Files.writeString(descriptor, Files.readString(descriptor).replaceAll("(?m)^extended\\.plugins=.*", ""));
        });
    }

    static Map<String, Object> settings() {
        Map<String, Object> settings = new HashMap<>();
        settings.put("plugins.security.allow_default_init_securityindex", true);
        settings.put("plugins.security.ssl.http.enabled", true);
        for (String layer : List.of("http", "transport")) {
            Map.of("keystore", "node.p12", "truststore", "trust.p12").forEach((store, file) -> {
                String prefix = "plugins.security.ssl." + layer + "." + store;
                settings.put(prefix + "_type", "PKCS12");
                settings.put(prefix + "_filepath", file);
                settings.put(prefix + "_password", Certificates.PASSWORD);
            });
        }
        return settings;
    }

    /** The files for the node's config folder, by name. {@code role} is that of {@link Search#LIMITED_USER}. */
    static Map<String, byte[]> configFiles(String role) {
        // The plugin hashes the default of a variable that is not set.
        String user = "%s: {hash: '${envbc.TESTBED_PASSWORD:-" + Search.PASSWORD + "}'}\n";
        String mapping = "%s: {users: [%s]}\n";
        Map<String, String> contents = Map.of(
                "config",
                BASIC_LOGIN,
                "internal_users",
                user.formatted(Search.USER) + user.formatted(Search.LIMITED_USER),
                "roles",
                "limited: " + role + "\n",
                "roles_mapping",
                mapping.formatted("all_access", Search.USER) + mapping.formatted("limited", Search.LIMITED_USER),
                "action_groups",
                "",
                "tenants",
                "",
                "nodes_dn",
                "",
                "allowlist",
                "config: {enabled: false}\n");
        Map<String, byte[]> files = new HashMap<>();
        files.put("node.p12", Certificates.keyStoreBytes());
        files.put("trust.p12", Certificates.trustStoreBytes());
        contents.forEach((name, content) -> {
            String meta = "_meta: {type: " + name.replace("_", "") + ", config_version: 2}\n";
            files.put(NAME + "/" + name + ".yml", (meta + content).getBytes(UTF_8));
        });
        return files;
    }
}
