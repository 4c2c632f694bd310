package dev.millrace.cli.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalRunsTest {
    @TempDir
    Path home;

    @Test
    void findsTheRunHereOrTheOnlyOneThatIsUp() throws IOException {
        Path elsewhere = home.resolve("elsewhere");
        try (ServerSocket worker = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            Path first = state("first", 1, worker);
            assertThat(LocalRuns.address(elsewhere, home)).isEmpty();
            Files.createSymbolicLink(home.resolve(".millrace-run-1"), first);
            assertThat(LocalRuns.address(elsewhere, home)).contains("http://127.0.0.1:1");

            Path second = state("second", 2, worker);
            Files.createSymbolicLink(home.resolve(".millrace-run-2"), second);
            assertThatThrownBy(() -> LocalRuns.address(elsewhere, home)).hasMessageContaining("--connect");
            assertThat(LocalRuns.address(home.resolve("second"), home)).contains("http://127.0.0.1:2");

            Files.setPosixFilePermissions(second, PosixFilePermissions.fromString("rwxrwxrwx"));
            assertThat(LocalRuns.address(home.resolve("second"), home)).contains("http://127.0.0.1:1");
        }
        assertThat(LocalRuns.address(home.resolve("first"), home)).isEmpty();
    }

    private Path state(String name, int port, ServerSocket worker) throws IOException {
        Path folder = Files.createDirectories(
                home.resolve(name).resolve(RunAccess.USUAL_STATE).resolve(RunAccess.FOLDER));
        Files.setPosixFilePermissions(folder, RunAccess.OWNER_ONLY);
        new RunAccess(folder, port, "https://127.0.0.1:" + worker.getLocalPort(), "", "").writeAddresses();
        return folder;
    }
}
