package dev.millrace.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
    @TempDir
    Path root;

    @Test
    void fillsOnceForAllWhoAsk() {
        AtomicInteger fills = new AtomicInteger();
        IntStream.range(0, 16)
                .parallel()
                .forEach(asker -> new Cache(root).folder("a", folder -> fills.incrementAndGet()));
        assertThat(fills).hasValue(1);
    }

    @Test
    void startsAfreshAfterAFailedFetch() {
        Cache cache = new Cache(root);
        assertThatThrownBy(() -> cache.folder("a", folder -> {
                    Files.createFile(folder.resolve("half"));
                    throw new IOException("no route");
                }))
                .hasMessageContainingAll("Cannot fetch a", "no route");

        Path filled = cache.folder("a", folder -> Files.createFile(folder.resolve("whole")));
        assertThat(filled.toFile().list()).containsExactly("whole");
    }
}
