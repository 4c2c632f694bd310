package dev.millrace.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateFolderTest {
    @Test
    void onlyAFolderOfItsOwnMakingIsKeptOutOfGit(@TempDir Path project) throws IOException {
        new StateFolder(project.resolve("state")).close();
        new StateFolder(project).close();

        assertThat(project.resolve("state/.gitignore")).hasContent("*");
        assertThat(project.resolve(".gitignore")).doesNotExist();
    }

    @Test
    void aFolderThatAllUsersShareIsRefusedAndLeftOpen(@TempDir Path shared) throws IOException {
        Files.setAttribute(shared, "unix:mode", Integer.parseInt("1777", 8));
        assertThatThrownBy(() -> new StateFolder(shared)).hasMessageContaining("Give a folder inside it");
        assertThat(Files.getPosixFilePermissions(shared)).contains(PosixFilePermission.OTHERS_WRITE);
    }
}
