package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.util.Map.entry;

import java.net.Socket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** One Kafka broker that is its own KRaft controller. */
public final class Broker extends Server {
    public static final String OLDEST = "3.7.2";
    public static final String NEWEST = "4.4.0";
    private static final String LOG4J = "2.25.3";

    private static final Jvm SMALL = Jvm.light("512m").with("-XX:+UseSerialGC");
    private static final String PLAIN_LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

    private final String version;

    /** The port at which users log in, or 0. */
    private final int loginPort;

    private Broker(String version, int port, int loginPort, Jvm jvm) {
        super(process(version, port, loginPort, jvm), port);
        this.version = version;
        this.loginPort = loginPort;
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
        return start(version, SMALL);
    }

    public static Broker start(String version, Jvm jvm) {
        return start(version, 0, jvm);
    }

    /** A broker whose users {@code source} and {@code sink} may do only what ACLs allow. At {@link #address}, anyone may do all. */
    public static Broker startWithAcls(String version) {
        return start(version, Machine.freePort(), SMALL);
    }

    private static Broker start(String version, int loginPort, Jvm jvm) {
        Broker broker = new Broker(version, Machine.freePort(), loginPort, jvm);
        broker.restart();
        return broker;
    }

    /** A client's settings for logging in as a user of {@link #startWithAcls}. */
    public Map<String, String> loginOf(String user) {
        return Map.of(
                "bootstrap.servers",
                host() + ":" + loginPort,
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                PLAIN_LOGIN + "username=\"" + user + "\" password=\"secret\";");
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

    private static Instance process(String version, int port, int loginPort, Jvm jvm) {
        KafkaProcess kafka = new KafkaProcess(version, new Scratch("broker"));
        String controller = Machine.LOOPBACK + ":" + Machine.freePort();
        Map<String, String> all = new HashMap<>(Map.ofEntries(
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
        if (loginPort != 0) {
            all.merge("listeners", ",SASL_PLAINTEXT://" + Machine.LOOPBACK + ":" + loginPort, String::concat);
            all.putAll(Map.of(
                    "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                    "listener.security.protocol.map",
                            "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT",
                    "super.users", "User:ANONYMOUS",
                    "auto.create.topics.enable", "false",
                    "sasl.enabled.mechanisms", "PLAIN",
                    "listener.name.sasl_plaintext.plain.sasl.jaas.config",
                            PLAIN_LOGIN + "user_source=\"secret\" user_sink=\"secret\";"));
        }
        Path settings = kafka.writeSettings(all);
        kafka.run("kafka.tools.StorageTool", "format", "--cluster-id", "bWlsbHJhY2UtdGVzdGJlZA", "--config", settings);
        return kafka.server(jvm, "kafka.Kafka", settings);
    }
}
