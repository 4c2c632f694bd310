package dev.millrace.cli;

import static dev.millrace.testbed.TestbedException.attempt;

import dev.millrace.testbed.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code millrace run} as a process of its own. */
public final class Running implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Pattern ADDRESSES = Pattern.compile("Connect is at (\\S+) and Kafka at (\\S+)\\. ");

    private final Process process;
    private final Path printed;

    /** Runs {@code command}, which ends in {@code run} and its arguments, in {@code folder}. */
    public Running(List<String> command, Path folder, Map<String, String> environment) {
        printed = attempt("make a file", () -> Files.createTempFile(folder, "run", ".out"));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(printed.toFile());
        builder.environment().putAll(environment);
        process = attempt("start millrace run", builder::start);
    }

    /** Runs these files from this JVM's classes, and returns once they are deployed. */
    public static Running start(Path state, Path... files) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx512m",
                "-cp",
                System.getProperty("java.class.path"),
                Millrace.class.getName(),
                "run",
                "--port=0",
                "--state=" + state.toAbsolutePath()));
        Arrays.stream(files).forEach(file -> command.add(file.toAbsolutePath().toString()));
        Path folder = attempt("make " + state, () -> Files.createDirectories(state));
        return new Running(command, folder, Map.of()).awaitOutput("Ctrl-C stops.");
    }

    public Running awaitOutput(String text) {
        try {
            Wait.upTo(PATIENCE).until(text, () -> !process.isAlive() || output().contains(text));
            return this;
        } finally {
            if (!output().contains(text)) {
                close();
                throw new AssertionError("Expected '" + text + "' from millrace run, which printed:\n" + output());
            }
        }
    }

    public String url() {
        return address(1);
    }

    public String kafka() {
        return address(2);
    }

    public String output() {
        return attempt("read " + printed, () -> Files.readString(printed));
    }

    /** Sends SIGTERM, and gives the exit status. */
    public int stop() {
        process.destroy();
        return awaitExit();
    }

    public int awaitExit() {
        if (!attempt("wait", () -> process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))) {
            throw new AssertionError("millrace run has not ended. It printed:\n" + output());
        }
        return process.exitValue();
    }

    /** Sends SIGKILL. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private String address(int group) {
        Matcher found = ADDRESSES.matcher(output());
        if (!found.find()) {
            throw new AssertionError("millrace run has printed no address:\n" + output());
        }
        return found.group(group);
    }
}
