package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;

import dev.millrace.testbed.Broker;
import dev.millrace.testbed.Jvm;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/** Starts the workers to be measured, and keeps their logs and profiles in {@code target/bench}. */
record Workers(Broker broker, boolean profiled) {
    Worker start(Path pluginPath, String heap) {
        Jvm jvm = Jvm.full(heap);
        if (profiled) {
            // Otherwise samples are blamed on the nearest safepoint.
            jvm = jvm.with("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints");
        }
        return Worker.start(broker, pluginPath, jvm, Map.of());
    }

    <T> T observe(Worker worker, String name, Supplier<T> run) {
        return profiled ? worker.profile(file(name + ".jfr"), run) : run.get();
    }

    void close(Worker worker, String name) {
        try (worker) {
            attempt("save a log", () -> Files.writeString(file(name + ".log"), worker.log()));
        }
    }

    static Path folder() {
        return Project.root().resolve("target/bench");
    }

    private static Path file(String name) {
        return attempt(
                "make " + folder(), () -> Files.createDirectories(folder()).resolve(name));
    }
}
