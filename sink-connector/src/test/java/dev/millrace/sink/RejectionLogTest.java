package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RejectionLogTest {
    private final List<String> lines = new ArrayList<>();
    private final RejectionLog log = new RejectionLog(lines::add);

    @Test
    void eachKindHasItsOwnLineAndLaterOnesAreCounted() {
        for (String id : List.of("1", "a: b.", "7:2")) {
            reject("Index i answered 400 parsing for id " + id + ": field [price] of type [double].", 0);
            reject("Index i answered 400 parsing for id " + id + ": field [day] of type [date].", 0);
            reject("Index i answered 400 illegal_argument for id " + id + ".", 0);
            reject("The document with id " + id + " is too large for a request to index i (HTTP 413).", 0);
        }
        log.flush(59_999);
        assertThat(lines).hasSize(4).allMatch(line -> line.contains("id 1") && line.endsWith(" It is dropped."));

        lines.clear();
        log.flush(60_000);
        assertThat(lines).hasSize(4).allMatch(line -> line.contains("id 7:2") && line.contains("1 more"));

        lines.clear();
        log.flush(120_000);
        assertThat(lines).isEmpty();
    }

    @Test
    void reasonsThatAreAllDifferentCannotFloodTheLog() {
        IntStream.range(0, 10_000).forEach(i -> reject("No field f" + i + " is allowed.", 0));
        assertThat(lines).hasSize(101);
    }

    private void reject(String reason, long millis) {
        log.note("t", reason, reason + " It is dropped.", millis);
    }
}
