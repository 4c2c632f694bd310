package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sets up Elasticsearch or OpenSearch as a plain process. */
final class LocalSearch {
    private LocalSearch() {}

    static Instance create(SearchSetup setup, int port) {
        String version = setup.kind().version();
        Path javaHome = Machine.javaHome(setup.isOpenSearch() ? 21 : 17);
        Path distribution = !setup.isOpenSearch()
                ? elasticsearch(version)
                : setup.secured() ? OpenSearchSecurity.distribution() : CondaPackages.opensearch(version);

        // A copy, since the server writes to its home and may run as a user who cannot reach the cache.
        Scratch scratch = new Scratch("search");
        Path home = scratch.folder().resolve("home");
        new Command("cp", "-RL", distribution, home).run();
        new Command("mkdir", "-p", "logs", "plugins", "tmp", "config/" + OpenSearchSecurity.NAME)
                .in(home)
                .run();

        Map<String, Object> network =
                Map.of("network.host", Machine.LOOPBACK, "http.port", port, "transport.port", Machine.freePort());
        setup.configFiles(network)
                .forEach((name, content) -> attempt(
                        "write " + name,
                        () -> Files.write(home.resolve("config").resolve(name), content)));

        Map<String, String> environment = new HashMap<>(setup.environment());
        environment.put(setup.variable("JAVA_HOME"), javaHome.toString());
        environment.put(setup.variable("TMPDIR"), home.resolve("tmp").toString());
        Path program = home.resolve("bin").resolve(setup.product());
        return new LocalProcess(scratch, environment, unprivileged(scratch.folder()), "bash", program);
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
