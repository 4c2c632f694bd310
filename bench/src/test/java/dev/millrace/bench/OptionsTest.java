package dev.millrace.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.millrace.bench.Options.Stage;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    @Test
    void defaultsToEverything() {
        assertThat(Options.parse(List.of())).isEqualTo(new Options(1_000_000, 2, Set.of(Stage.values()), false));
    }

    @Test
    void readsOptionsAsPeopleTypeThem() {
        assertThat(Options.parse(List.of("--rows=500", "--profile", "--stages", "Index, load", "--runs", "3")))
                .isEqualTo(new Options(500, 3, Set.of(Stage.LOAD, Stage.INDEX), true));
    }

    @ParameterizedTest
    @CsvSource({
        "--rows, needs a number",
        "--runs=0, needs a number",
        "--rows=150, multiple of 100",
        "--stages=x, no stage",
        "--fast, no option"
    })
    void refuses(String argument, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Options.parse(List.of(argument)))
                .withMessageContaining(reason);
    }
}
