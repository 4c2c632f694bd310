package dev.millrace.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalProcessTest {
    /** Starts a server that leaves a mark ten times a second, and one that is frozen. Prints that one's pid, and their folder. */
    public static void main(String[] arguments) throws IOException {
        Scratch scratch = new Scratch("orphan");
        new LocalProcess(scratch, Map.of(), "sh", "-c", "while sleep 0.1; do touch \"$0\"; done", arguments[0])
                .launch();
        // Both sleeps are the work of the stand-in servers, and the test waits for neither.
        Path ready = scratch.folder().resolve("ready");
        LocalProcess frozen = new LocalProcess(scratch, Map.of(), "sh", "-c", "touch ready; exec sleep 120");
        frozen.launch();
        Wait.upTo(Duration.ofMinutes(1)).until("the second server runs", () -> Files.exists(ready));
        frozen.signal("STOP");
        System.out.println(frozen.pid());
        System.out.println(scratch.folder());
        // The test kills this JVM. Should the test end first, that closes the pipe.
        System.in.read();
    }

    @Test
    void serversAndFolderGoWhenTheirJvmIsKilled(@TempDir Path outside) throws IOException {
        Path mark = outside.resolve("alive");
        Process jvm = new Command(
                        Machine.JAVA_HOME.resolve("bin/java"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName(),
                        mark)
                .builder()
                .redirectErrorStream(false)
                .start();
        ProcessHandle frozen =
                ProcessHandle.of(Long.parseLong(jvm.inputReader().readLine())).orElseThrow();
        Path folder = Path.of(jvm.inputReader().readLine());
        Wait wait = Wait.upTo(Duration.ofMinutes(1));
        wait.until("the server runs", () -> Files.exists(mark));
        assertThat(folder).exists();

        jvm.destroyForcibly();

        wait.steadyFor(Duration.ofSeconds(1))
                .until("the server has ended", () -> !mark.toFile().delete());
        // An orphan that nobody reaps stays listed, but without its program.
        wait.until("the frozen one has ended", () -> frozen.info().command().isEmpty());
        wait.until("the folder is gone", () -> Files.notExists(folder));
    }
}
