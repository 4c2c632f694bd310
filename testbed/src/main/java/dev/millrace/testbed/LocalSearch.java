package dev.millrace.testbed;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sets up Elasticsearch or OpenSearch as a plain process. */
final class LocalSearch {
    private LocalSearch() {}

    static Instance create(Search.Kind kind, int port, Jvm jvm) {
        boolean open = kind == Search.Kind.OPENSEARCH;
        String product = open ? "opensearch" : "elasticsearch";
        Path javaHome = Machine.javaHome(open ? 21 : 17);
        Path distribution = open ? CondaPackages.opensearch(kind.version()) : elasticsearch(kind.version());

        // A copy, since the server writes to its home and may run as a user who cannot reach the cache.
        Scratch scratch = new Scratch("search");
        Path home = scratch.folder().resolve("home");
        new Command("cp", "-RL", distribution, home).run();
        new Command("mkdir", "-p", "logs", "plugins", "tmp").in(home).run();

        Map<String, Object> settings = new HashMap<>(Map.of(
                "discovery.type",
                "single-node",
                "network.host",
                Machine.LOOPBACK,
                "http.port",
                port,
                "transport.port",
                Machine.freePort(),
                "cluster.routing.allocation.disk.threshold_enabled",
                false));
        if (!open) {
            settings.put("xpack.security.enabled", false);
        }
        scratch.write("home/config/" + product + ".yml", Json.write(settings));

        String prefix = open ? "OPENSEARCH_" : "ES_";
        Map<String, String> environment = Map.of(
                prefix + "JAVA_HOME", javaHome.toString(),
                prefix + "JAVA_OPTS", String.join(" ", jvm.options()) + " -XX:-AlwaysPreTouch",
                prefix + "TMPDIR", home.resolve("tmp").toString());
        return new LocalProcess(
                scratch,
                environment,
                unprivileged(scratch.folder()),
                "bash",
                home.resolve("bin").resolve(product));
    }

    private static Path elasticsearch(String version) {
        String name = "elasticsearch-" + version;
        String archive = "org.elasticsearch.distribution.integ-test-zip:elasticsearch:" + version + ":zip";
        return MavenArtifacts.unpack(name, archive).resolve(name);
    }

    /** Both servers refuse to run as root. */
    private static List<String> unprivileged(Path folder) {
        if (!Machine.isRoot()) {
            return List.of();
        }
        new Command("chown", "-R", "65534:65534", folder).run();
        return List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
    }
}
