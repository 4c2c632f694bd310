package dev.millrace.testbed;

import java.nio.file.Path;

/** The Prometheus JMX exporter's agent, which serves one JVM's metrics on a loopback port. */
public final class JmxExporter {
    private static final String VERSION = "1.0.1";

    private final int port = Machine.freePort();

    public int port() {
        return port;
    }

    /** Adds the agent, with this file of settings, to a JVM's options. */
    public Jvm addTo(Jvm jvm, Path settings) {
        Path agent = MavenArtifacts.jars(
                        "jmx-exporter-" + VERSION, "io.prometheus.jmx:jmx_prometheus_javaagent:" + VERSION + ":jar")
                .resolve("jmx_prometheus_javaagent-" + VERSION + ".jar");
        return jvm.with("-javaagent:%s=%s:%d:%s".formatted(agent, Machine.LOOPBACK, port, settings));
    }
}
