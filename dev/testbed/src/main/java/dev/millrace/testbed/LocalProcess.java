package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server as a child process that does not outlive this JVM. */
final class LocalProcess implements Instance {
    // The shell becomes the server. A subshell kills it when the pipe from this JVM closes.
    private static final String WATCHDOG =
            "exec 3<&0; (trap '' HUP INT TERM; read -r _ <&3; kill -KILL $$) & exec \"$@\" </dev/null 3<&-";

    private final Scratch scratch;
    private final Path log;
    private final ProcessBuilder builder;
    private volatile @Nullable Process process;
    private volatile List<ProcessHandle> measured = List.of();

    LocalProcess(Scratch scratch, Map<String, String> environment, Object... command) {
        this.scratch = scratch;
        this.log = scratch.write("server.log", "");
        this.builder = new Command(
                        "sh",
                        "-c",
                        WATCHDOG,
                        "server",
                        new Command(command).builder().command())
                .in(scratch.folder())
                .with(environment)
                .builder()
                .redirectOutput(Redirect.appendTo(log.toFile()));
    }

    @Override
    public void launch() {
        process = attempt("start a server", builder::start);
        measured = List.of();
    }

    @Override
    public boolean isAlive() {
        return process != null && process.isAlive();
    }

    @Override
    public void kill() {
        family().forEach(ProcessHandle::destroyForcibly);
        if (process != null) {
            attempt("wait for a killed server", process::waitFor);
        }
    }

    @Override
    public String log() {
        return attempt("read " + log, () -> new String(Files.readAllBytes(log), UTF_8));
    }

    @Override
    public Duration cpuTime() {
        // Listing the family reads all of /proc, too slow for a meter that samples often.
        if (measured.isEmpty()) {
            measured = family();
        }
        return measured.stream()
                .flatMap(member -> member.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    @Override
    public void discard() {
        kill();
        scratch.delete();
    }

    /** Reaches the server alone, so that the watchdog can still end one that is stopped. */
    void signal(String name) {
        new Command("sh", "-c", "kill -" + name + " " + pid()).run();
    }

    long pid() {
        return Objects.requireNonNull(process, "not launched").pid();
    }

    private List<ProcessHandle> family() {
        return process == null || !process.isAlive()
                ? List.of()
                : Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                        .toList();
    }
}
