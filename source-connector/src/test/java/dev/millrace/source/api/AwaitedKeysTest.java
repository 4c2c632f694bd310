package dev.millrace.source.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AwaitedKeysTest {
    private final AwaitedKeys keys = new AwaitedKeys();

    @Test
    void aLongQueueIsAwaitedToItsEnd() {
        for (int read = 0; read < 5000; read += 1000) {
            assertThat(keys.areRead(range(read, 5000), 1 + read)).isFalse();
        }
        assertThat(keys.areRead(Set.of(), 6000)).isTrue();
    }

    @Test
    void theRootsOfAJoinKeyAreAwaitedToo() {
        assertThat(keys.areRead(Set.of("category 7"), 1)).isFalse();
        assertThat(keys.areRead(range(0, 5000), 2)).isFalse();
        assertThat(keys.areRead(range(4000, 9000), 3)).isFalse();
        assertThat(keys.areRead(range(5000, 9000), 4)).isTrue();
    }

    @Test
    void aHotRowEndsTheWaitOnlyWhileTheSourceMovesOn() {
        for (int look = 0; look < 5; look++) {
            assertThat(keys.areRead(Set.of(7), 1)).isFalse();
        }
        assertThat(keys.areRead(Set.of(7), 2)).isFalse();
        assertThat(keys.areRead(Set.of(7), 3)).isTrue();
    }

    private static Set<Object> range(int from, int to) {
        return new HashSet<>(IntStream.range(from, to).boxed().toList());
    }
}
