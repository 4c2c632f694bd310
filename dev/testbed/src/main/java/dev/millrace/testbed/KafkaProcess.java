package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;

import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Runs the programs of a Kafka release from Maven. */
record KafkaProcess(String version, Scratch scratch) {
    Path writeSettings(Map<String, String> settings) {
        Properties properties = new Properties();
        properties.putAll(settings);
        return scratch.write("server.properties", attempt("write settings", () -> {
            StringWriter text = new StringWriter();
            properties.store(text, null);
            return text.toString();
        }));
    }

    void run(String mainClass, Object... arguments) {
        new Command(java(), Jvm.light("128m").options(), mainClass, List.of(arguments)).run();
    }

    /** The zone and charset are odd on purpose: they must not matter to a plugin. */
    LocalProcess server(Jvm jvm, String mainClass, Path settings) {
        return new LocalProcess(
                scratch,
                Map.of(),
                java(),
                jvm.options(),
                "-XX:+ExitOnOutOfMemoryError",
                "-Dlog4j2.level=INFO",
                "-Djava.io.tmpdir=" + scratch.folder(),
                "-Duser.timezone=America/New_York",
                "-Dfile.encoding=US-ASCII",
                mainClass,
                settings);
    }

    private List<String> java() {
        return List.of(Machine.JAVA_HOME.resolve("bin/java").toString(), "-cp", Broker.libraries(version) + "/*");
    }
}
