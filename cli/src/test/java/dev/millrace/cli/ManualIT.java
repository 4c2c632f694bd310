package dev.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Search;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualIT {
    @TempDir
    Path home;

    @Test
    void theTutorialGivesTheOutputsThatItShows() throws IOException {
        try (PagePlayer reader = new PagePlayer(SharedStack.get().search(), home)) {
            assertThat(reader.play("docs/tutorial.md")).isEqualTo(6);
        }
    }

    /** The testbed's build of Elasticsearch lacks the language analysers. */
    @Test
    void theRecipesGiveTheOutputsThatTheyShow() throws IOException {
        try (Search search = Search.start(Search.Kind.OPENSEARCH);
                PagePlayer reader = new PagePlayer(search, home)) {
            assertThat(reader.play("docs/recipes.md")).isEqualTo(7);
        }
    }
}
