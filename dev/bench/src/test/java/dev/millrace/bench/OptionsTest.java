package dev.millrace.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.millrace.testbed.Project;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    @Test
    void defaultsToTheHeadlines() {
        Options options = Options.parse(List.of());

        assertThat(options.stages()).containsExactlyInAnyOrderElementsOf(Stage.HEADLINES);
        assertThat(options.shapes()).isEmpty();
        assertThat(options.contenders()).containsExactlyInAnyOrder(Contender.values());
        assertThat(Contender.withSink(options)).containsExactly(Contender.MILLRACE);
    }

    @Test
    void readsOptionsAsPeopleTypeThem() {
        Options options = Options.parse(List.of(
                "--rows=500", "--profile", "--stages", "Index, load", "--runs", "3", "--contenders", " Millrace"));

        assertThat(options)
                .extracting(Options::rows, Options::runs, Options::stages, Options::contenders, Options::profile)
                .containsExactly(500, 3, Set.of(Stage.LOAD, Stage.INDEX), Set.of(Contender.MILLRACE), true);
    }

    @Test
    void shapesAloneRunNoStage() {
        Options options = Options.parse(List.of("--shapes", "wide,TLS"));

        assertThat(options.stages()).isEmpty();
        assertThat(options.shapes()).extracting(Shape::name).containsExactly("wide", "tls");
    }

    @Test
    void everyShapeHasItsScriptsAndWholeTransactions() {
        assertThat(Options.parse(List.of("--shapes=all")).shapes()).isNotEmpty().allSatisfy(shape -> {
            assertThat(shape.scripts().stream().map(name -> Project.resource(Shape.class, "sql/" + name + ".sql")))
                    .anyMatch(sql -> sql.contains("PROCEDURE churn"));
            assertThat(shape.rowsOf(1_234_500)).isGreaterThan(100).matches(rows -> rows % 100 == 0);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "--rows, needs a number",
        "--runs=0, needs a number",
        "--rows=150, multiple of 100",
        "--stages=x, no stage",
        "--shapes=x, no shape",
        "--contenders=, no contender",
        "--confluent=pom.xml, needs a folder",
        "--fast, no option"
    })
    void refuses(String argument, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Options.parse(List.of(argument)))
                .withMessageContaining(reason);
    }
}
