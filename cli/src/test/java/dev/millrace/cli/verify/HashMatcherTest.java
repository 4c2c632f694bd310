package dev.millrace.cli.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sink.api.model.DocumentAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashMatcherTest {
    /** Enough entries for every spool to use its file, and some that are larger than a block. */
    @ParameterizedTest
    @ValueSource(ints = {300, 1_000_000})
    void leavesOpenWhatTheSidesHaveUnequallyOften(int hashesInMemory) {
        Random random = new Random(hashesInMemory);
        List<Difference> wanted = new ArrayList<>();
        List<Difference> open = new ArrayList<>();
        try (HashMatcher<Difference> matcher = new HashMatcher<>(new DifferenceCodec(), hashesInMemory)) {
            for (int i = 0; i < 30_000; i++) {
                long hash = random.nextLong();
                int left = random.nextInt(3);
                int right = random.nextInt(3);
                Difference entry = new Difference(
                        DifferenceKind.STALE,
                        "t" + i % 3,
                        "é上😀".repeat(i % 5000 == 0 ? 9000 : i % 7),
                        new DocumentAddress("i" + i % 5, "" + i, i % 2 == 0 ? null : "r"),
                        hash,
                        Collections.nCopies(i % 3, "field"));
                Collections.nCopies(left, entry).forEach(copy -> matcher.addLeft(hash, copy));
                Collections.nCopies(right, entry).forEach(copy -> matcher.addRight(hash, copy));
                wanted.addAll(Collections.nCopies(left == right ? 0 : left + right, entry));
            }
            matcher.match((left, right) -> left != right, open::add, open::add);
        }
        Set<Difference> distinct = new HashSet<>(open);
        assertThat(open.size()).isEqualTo(wanted.size());
        assertThat(distinct.equals(new HashSet<>(wanted))).isTrue();
    }
}
