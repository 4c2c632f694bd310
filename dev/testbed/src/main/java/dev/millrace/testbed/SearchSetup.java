package dev.millrace.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;

/** A search node's configuration, the same for a process and for a container. */
record SearchSetup(Search.Kind kind, Jvm jvm, boolean secured, String role) {
    boolean isOpenSearch() {
        return kind == Search.Kind.OPENSEARCH;
    }

    String product() {
        return isOpenSearch() ? "opensearch" : "elasticsearch";
    }

    String variable(String name) {
        return (isOpenSearch() ? "OPENSEARCH_" : "ES_") + name;
    }

    Map<String, String> environment() {
        return Map.of(variable("JAVA_OPTS"), String.join(" ", jvm.options()) + " -XX:-AlwaysPreTouch");
    }

    /** The files for the node's config folder, by name. */
    Map<String, byte[]> configFiles(Map<String, Object> network) {
        Map<String, byte[]> files = new HashMap<>();
        Map<String, Object> settings = new HashMap<>(network);
        settings.put("discovery.type", "single-node");
        settings.put("cluster.routing.allocation.disk.threshold_enabled", false);
        // On its rounds the disk monitor lifts read_only_allow_delete blocks, a test's too.
        settings.put("cluster.info.update.interval", "1d");
        if (!isOpenSearch()) {
            settings.put("xpack.security.enabled", secured);
        }
        if (secured && isOpenSearch()) {
            settings.putAll(OpenSearchSecurity.settings());
            files.putAll(OpenSearchSecurity.configFiles(role));
        } else if (secured) {
            settings.put("xpack.security.http.ssl.enabled", true);
            settings.put("xpack.security.http.ssl.keystore.path", "node.p12");
            settings.put("xpack.security.http.ssl.keystore.password", Certificates.PASSWORD);
            files.put("node.p12", Certificates.keyStoreBytes());
            // In files, since this distribution lacks the analyzers that the security index needs.
            String hash = ":" + PasswordHash.of(Search.PASSWORD) + "\n";
            files.put("users", (Search.USER + hash + Search.LIMITED_USER + hash).getBytes(UTF_8));
            files.put("users_roles", ("superuser:" + Search.USER + "\nlimited:" + Search.LIMITED_USER).getBytes(UTF_8));
            files.put("roles.yml", ("limited: " + role + "\n").getBytes(UTF_8));
            files.put("service_tokens", (Search.SERVICE_TOKEN + hash).getBytes(UTF_8));
        }
        files.put(product() + ".yml", Json.write(settings).getBytes(UTF_8));
        return files;
    }
}
