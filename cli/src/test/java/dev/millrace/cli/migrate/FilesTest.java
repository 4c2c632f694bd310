package dev.millrace.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.Cli;
import dev.millrace.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What import does with files as people save them, and with broken ones. */
class FilesTest {
    private static final Pattern LOGSTASH_TOKEN = Pattern.compile("\"[^\"]*\"|#.*|\\s+|=>|[{},]");

    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(strings = {"river/river.toml", "logstash/pipelines.yml", "canal/application.yml"})
    void theWayOfSavingChangesNothing(String sample) throws IOException {
        Imported clean = imported(sample, text -> text).assertValid();
        clean.run().expect(0);
        List<UnaryOperator<String>> ways = List.of(
                text -> text.replace("\n", "\r\n"),
                text -> "\uFEFF" + text,
                text -> text.strip() + (text.startsWith("--") ? "" : " # no line end"),
                text -> text.replaceAll("\"([^\"'\n]*)\"(?=[\\s,\\]])", "'$1'"));
        for (UnaryOperator<String> way : ways) {
            assertThat(imported(sample, way).files()).isEqualTo(clean.files());
        }
    }

    @Test
    void blanksAndCommentsBetweenTokensChangeNothing() throws IOException {
        Map<String, JsonNode> clean =
                imported("logstash/pipeline", text -> text).files();
        List<String> gaps = List.of(" ", "\t", "\r\n", " # } \" => {\n", "\n\n  ");
        for (int seed = 0; seed < 10; seed++) {
            Random random = new Random(seed);
            int choices = seed == 0 ? 1 : gaps.size(); // The first is all on one line.
            UnaryOperator<String> respace = text -> text.startsWith("--")
                    ? text
                    : LOGSTASH_TOKEN.matcher(text).replaceAll(token -> {
                        String kept = token.group().startsWith("#")
                                ? ""
                                : token.group().strip();
                        return Matcher.quoteReplacement(kept + gaps.get(random.nextInt(choices)));
                    });
            assertThat(imported("logstash/pipeline", respace).files())
                    .as("seed %d", seed)
                    .isNotEmpty()
                    .isEqualTo(clean);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"river/river.toml", "logstash/pipeline", "canal/application.yml"})
    void damageGivesAPlaceOrFilesThatLoad(String sample) throws IOException {
        String alphabet = "{}[]\"'=>,#/\\%$():!x1 \n";
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            Imported imported = imported(sample, text -> {
                int at = random.nextInt(text.length());
                return random.nextBoolean()
                        ? text
                        : text.substring(0, at)
                                + alphabet.charAt(random.nextInt(alphabet.length()))
                                + text.substring(Math.min(text.length(), at + random.nextInt(3)));
            });
            if (imported.run().status() == 2) {
                assertThat(imported.run().err())
                        .as("seed %d", seed)
                        .containsPattern(", line \\d+, column \\d+: ")
                        .hasLineCount(1);
            } else if (imported.notes("not_carried").stream().noneMatch(note -> note.contains("would refuse"))) {
                imported.assertValid();
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            a.conf | input {¶  jdbc { jdbc_password => "hunter2 } }  | line 2, column 27: This " is not closed
            a.conf | input {¶  jdbc { jdbc_password = hunter2 } }    | line 2, column 24: Expected =>
            a.conf | filter { mutate { }                             | line 1, column 20: Expected a plugin or }, but the file ends
            a.conf | input { jdbc { jdbc_connection_string => "${NO_SUCH_NAME}" } } | column 42: The variable NO_SUCH_NAME is not set
            a.toml | my_user = "u"¶my_pass = hunter2                 | line 2, column 11: This is not TOML
            a.toml | [[source]]¶schema = ["hunter2"]¶tables = ["a"]  | line 2, column 1: Expected a single value
            a.yml  | - pipeline.id: a¶  config.string: "hunter2      | line 2, column 26: This is not YAML
            """)
    void aBrokenFileGetsItsPlace(String name, String text, String message) {
        assertThat(Imported.ofText(home, name, text.replace('¶', '\n'))
                        .run()
                        .expect(2)
                        .err())
                .contains(message)
                .doesNotContain("hunter2");
        assertThat(home.resolve("out")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.conf | filter { a { b =>   | [                 | deep
            a.conf | filter { if         | (                 | deep
            a.conf | filter { if         | [a] and           | deep
            a.conf | filter {            | if [a] {} else    | deep
            a.conf | input {             | long_name_of_a_plugin {} | larger than 1 MB
            a.toml | a =                 | [                 | line 1
            a.yml  | - a:                | [                 | Depth
            """)
    void refusesWhatIsTooDeepOrTooLarge(String name, String start, String piece, String message) {
        assertThat(Imported.ofText(home, name, start + (" " + piece).repeat(50_000))
                        .run()
                        .expect(2)
                        .err())
                .contains(message);
    }

    @Test
    void filesArePrivateAndNotReplacedUnasked() throws IOException {
        Path river = Imported.sample("river", home, text -> text).resolve("river.toml");
        Path sink = Files.writeString(Files.createDirectory(home.resolve("out")).resolve("river-sink.json"), "mine");
        assertThat(Cli.run("import", river, "--out", sink.getParent()).expect(2).err())
                .contains("--force");
        assertThat(sink).hasContent("mine");
        assertThat(sink.resolveSibling("river-source.json")).doesNotExist();

        assertThat(Cli.run("import", river, "--out", sink.getParent(), "--force")
                        .expect(0)
                        .out())
                .contains("What will differ:", "river.toml:13 server_id: ", "Wrote " + sink);
        assertThat(Files.getPosixFilePermissions(sink)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @ParameterizedTest
    @CsvSource({"mysql-source.json, river-source", "elasticsearch-sink.json, river-sink"})
    void filesAreTunedLikeTheExamples(String example, String connector) throws IOException {
        Map<String, String> settings =
                imported("river/river.toml", text -> text).settings(connector);
        Json.MAPPER
                .readTree(Path.of("..", "examples", example).toFile())
                .required("config")
                .forEachEntry((name, value) -> {
                    if (name.matches(".*(converter|override|creation).*")) {
                        assertThat(settings).containsEntry(name, value.asText());
                    }
                });
    }

    private Imported imported(String sample, UnaryOperator<String> change) throws IOException {
        Imported.sample(Path.of(sample).getName(0).toString(), home, change);
        return Imported.of(home.resolve(sample));
    }
}
