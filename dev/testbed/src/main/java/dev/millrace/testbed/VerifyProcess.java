package dev.millrace.testbed;

import java.util.Map;

/** {@code millrace verify --every}, which serves its metrics on a loopback port. */
public final class VerifyProcess extends Server {
    /** It takes the port now, so that Prometheus can be told of it, and begins at {@link #restart()}. */
    public VerifyProcess(Connector sink) {
        this(sink, Machine.freePort());
    }

    private VerifyProcess(Connector sink, int port) {
        super(
                new LocalProcess(
                        new Scratch("verify"),
                        Map.of("JAVA_OPTS", String.join(" ", Jvm.light("256m").options())),
                        Project.root().resolve("millrace"),
                        "verify",
                        "--every=3s",
                        "--metrics=" + port,
                        "--connect=" + sink.worker().url(),
                        sink.name()),
                port);
    }

    @Override
    void probe() {
        if (!log().contains("Metrics are at")) {
            throw new TestbedException("The command serves no metrics yet");
        }
    }
}
