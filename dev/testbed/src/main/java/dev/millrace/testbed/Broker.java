package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.util.Map.entry;

import java.net.Socket;
import java.nio.file.Path;
import java.util.Map;

/** One Kafka broker that is its own KRaft controller. */
public final class Broker extends Server {
    public static final String OLDEST = "3.9.2";
    public static final String NEWEST = "4.4.0";
    private static final String LOG4J = "2.25.3";

    private final String version;

    private Broker(String version, int port, Jvm jvm) {
        super(process(version, port, jvm), port);
        this.version = version;
    }

    /** The version that {@code -Dmillrace.kafka} names; the newest without it. */
    public static String selectedVersion() {
        return System.getProperty("millrace.kafka", NEWEST).strip();
    }

    /** The folder of the jars that this version's broker and worker run on. */
    public static Path libraries(String version) {
        return MavenArtifacts.jars(
                "kafka-" + version,
                "org.apache.kafka:kafka_2.13:" + version + ":jar",
                "org.apache.kafka:connect-runtime:" + version + ":jar",
                "org.apache.logging.log4j:log4j-core:" + LOG4J + ":jar",
                "org.apache.logging.log4j:log4j-slf4j-impl:" + LOG4J + ":jar");
    }

    public static Broker start(String version) {
        return start(version, Jvm.light("512m").with("-XX:+UseSerialGC"));
    }

    public static Broker start(String version, Jvm jvm) {
        Broker broker = new Broker(version, Machine.freePort(), jvm);
        broker.restart();
        return broker;
    }

    public String version() {
        return version;
    }

    /** The value for {@code bootstrap.servers}. */
    public String address() {
        return host() + ":" + port();
    }

    @Override
    void probe() {
        attempt("reach the broker", () -> {
            new Socket(host(), port()).close();
            return true;
        });
    }

    private static Instance process(String version, int port, Jvm jvm) {
        KafkaProcess kafka = new KafkaProcess(version, new Scratch("broker"));
        String controller = Machine.LOOPBACK + ":" + Machine.freePort();
        Path settings = kafka.writeSettings(Map.ofEntries(
                entry("process.roles", "broker,controller"),
                entry("node.id", "1"),
                entry("controller.quorum.voters", "1@" + controller),
                entry("controller.listener.names", "CONTROLLER"),
                entry("listeners", "PLAINTEXT://" + Machine.LOOPBACK + ":" + port + ",CONTROLLER://" + controller),
                entry("log.dirs", kafka.scratch().folder().resolve("data").toString()),
                entry("offsets.topic.replication.factor", "1"),
                entry("offsets.topic.num.partitions", "1"),
                entry("transaction.state.log.replication.factor", "1"),
                entry("transaction.state.log.num.partitions", "1"),
                entry("transaction.state.log.min.isr", "1"),
                entry("group.initial.rebalance.delay.ms", "0")));
        kafka.run("kafka.tools.StorageTool", "format", "--cluster-id", "bWlsbHJhY2UtdGVzdGJlZA", "--config", settings);
        return kafka.server(jvm, "kafka.Kafka", settings);
    }
}
