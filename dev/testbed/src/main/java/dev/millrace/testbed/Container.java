package dev.millrace.testbed;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.AbstractWaitStrategy;
import org.testcontainers.images.builder.Transferable;

/** A server in a Docker container, published on a fixed loopback port so that a restart keeps its address. */
final class Container implements Instance {
    private final GenericContainer<?> container;
    private final int innerPort;

    private Container(String image, int port, int innerPort, Map<String, String> environment) {
        this.innerPort = innerPort;
        this.container = new GenericContainer<>(image);
        PortBinding binding =
                new PortBinding(Ports.Binding.bindIpAndPort(Machine.LOOPBACK, port), ExposedPort.tcp(innerPort));
        container.withEnv(environment);
        container.addExposedPort(innerPort);
        container.withCreateContainerCmdModifier(
                create -> Objects.requireNonNull(create.getHostConfig()).withPortBindings(binding));
        container.setWaitStrategy(new AbstractWaitStrategy() {
            @Override
            protected void waitUntilReady() {
                // Server probes for itself, after a restart too.
            }
        });
    }

    /** As {@code MILLRACE_SERVERS} says; without it, whether there are signs of an engine and it answers. */
    static boolean isPreferred() {
        String choice = System.getenv().getOrDefault("MILLRACE_SERVERS", "");
        return switch (choice.strip().toLowerCase(Locale.ROOT)) {
            case "docker" -> true;
            case "local" -> false;
            case "" -> hasSignsOfEngine() && DockerClientFactory.instance().isDockerAvailable();
            default -> throw new TestbedException("MILLRACE_SERVERS is '" + choice + "': set it to docker or local");
        };
    }

    private static boolean hasSignsOfEngine() {
        Path desktop = Path.of(System.getProperty("user.home"), ".docker/run/docker.sock");
        return System.getenv("DOCKER_HOST") != null
                || Stream.of(Path.of("/var/run/docker.sock"), desktop).anyMatch(Files::exists);
    }

    static Instance database(Database.Kind kind, int port, List<String> flags) {
        String image = (kind.isMariaDb() ? "mariadb:" : "mysql:") + kind.version();
        Container database = new Container(
                image, port, 3306, Map.of("MYSQL_ALLOW_EMPTY_PASSWORD", "1", "MYSQL_INITDB_SKIP_TZINFO", "1"));
        database.container.setCommand(flags.toArray(String[]::new));
        return database;
    }

    static Instance search(SearchSetup setup, int port) {
        String product = setup.product();
        String image = (setup.isOpenSearch() ? "opensearchproject/" : "") + product + ":"
                + setup.kind().version();
        Container search = new Container(image, port, 9200, setup.environment());
        search.container.withEnv(Map.of(
                "DISABLE_INSTALL_DEMO_CONFIG", "true", "DISABLE_SECURITY_PLUGIN", String.valueOf(!setup.secured())));
        Map<String, Object> network = setup.isOpenSearch()
                ? Map.of("network.host", "0.0.0.0")
                : Map.of("network.host", "0.0.0.0", "ingest.geoip.downloader.enabled", false);
        setup.configFiles(network)
                .forEach((name, content) -> search.container.withCopyToContainer(
                        Transferable.of(content), "/usr/share/" + product + "/config/" + name));
        return search;
    }

    @Override
    public void launch() {
        if (container.getContainerId() == null) {
            container.start();
        } else {
            container
                    .getDockerClient()
                    .startContainerCmd(container.getContainerId())
                    .exec();
        }
    }

    @Override
    public boolean isAlive() {
        return container.isRunning();
    }

    @Override
    public void kill() {
        if (isAlive()) {
            container
                    .getDockerClient()
                    .killContainerCmd(container.getContainerId())
                    .exec();
        }
    }

    @Override
    public String log() {
        return container.getLogs();
    }

    @Override
    public Duration cpuTime() {
        throw new TestbedException("Processor time is known for plain processes only: set MILLRACE_SERVERS=local");
    }

    @Override
    public InetSocketAddress addressForPeers(int port) {
        var networks = container.getCurrentContainerInfo().getNetworkSettings().getNetworks();
        return InetSocketAddress.createUnresolved(
                networks.values().iterator().next().getIpAddress(), innerPort);
    }

    @Override
    public void discard() {
        container.stop();
    }
}
