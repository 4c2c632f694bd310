package dev.millrace.cli;

import static dev.millrace.testbed.TestbedException.attempt;

import dev.millrace.testbed.Server;
import dev.millrace.testbed.Stack;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;

/** The servers that the tests of one JVM share. They start on first use, and leave their logs in target/logs. */
public final class SharedStack {
    // Runs once and keeps its failure, so that a missing server fails every test quickly.
    private static final FutureTask<Stack> STACK = new FutureTask<>(() -> {
        Stack stack = Stack.start("--default-time-zone=+08:00");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stack.servers().forEach(SharedStack::saveLog)));
        return stack;
    });

    private SharedStack() {}

    public static Stack get() {
        STACK.run();
        return attempt("start the servers", STACK::get);
    }

    private static void saveLog(Server server) {
        String name = server.getClass().getSimpleName() + "-" + server.port() + ".log";
        attempt(
                "save " + name,
                () -> Files.writeString(
                        Files.createDirectories(Path.of("target", "logs")).resolve(name), server.log()));
    }
}
