package dev.millrace.transforms;

import static dev.millrace.transforms.Records.document;
import static dev.millrace.transforms.Records.record;
import static dev.millrace.transforms.Records.sent;
import static dev.millrace.transforms.Records.struct;
import static dev.millrace.transforms.Records.untyped;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.Envelope;
import dev.millrace.core.MillraceVersion;
import dev.millrace.testbed.SettingsReference;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.transforms.Transformation;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ManualTest {
    private static final Path MANUAL = Path.of("..", "docs", "transforms.md");
    private static final Path REFERENCE = Path.of("..", "docs", "settings", "transforms.md");
    private static final Pattern EXAMPLE = Pattern.compile("```properties\n([^`]+)```\n```text\n([^`]+)```");
    private static final Pattern PAIR = Pattern.compile("in  (.+(?:\n .+)*)\nout (.+(?:\n .+)*)\n");

    @TestFactory
    Stream<DynamicTest> examplesGiveWhatTheyShow() throws IOException {
        String manual = Files.readString(MANUAL);
        List<MatchResult> examples = EXAMPLE.matcher(manual).results().toList();
        assertThat(examples).hasSize(manual.split("```properties").length - 1);
        return examples.stream()
                .map(example -> DynamicTest.dynamicTest(
                        example.group(1).lines().findFirst().orElseThrow(), () -> {
                            Chain chain = chainOf(example.group(1));
                            assertThat(PAIR.matcher(example.group(2)).replaceAll(""))
                                    .isEmpty();
                            PAIR.matcher(example.group(2))
                                    .results()
                                    .forEach(pair -> check(chain, pair.group(1), pair.group(2)));
                        }));
    }

    @Test
    void everyTransformIsDiscoveredVersionedAndShown() throws IOException {
        List<String> shown = Pattern.compile("type=dev\\.millrace\\.transforms\\.(\\w+)")
                .matcher(Files.readString(MANUAL))
                .results()
                .map(found -> found.group(1))
                .toList();
        assertThat(discovered()).hasSize(14).hasSameElementsAs(shown);
        assertThat(discovered())
                .allSatisfy(name ->
                        assertThat(((Versioned) Chain.create(name)).version()).isEqualTo(MillraceVersion.CURRENT));
    }

    @Test
    void settingsReferenceIsCurrent() throws IOException {
        StringBuilder page =
                new StringBuilder("# Settings of the transforms\n\nEach goes after `transforms.<name>.`, and the"
                        + " classes are in `dev.millrace.transforms`. [Transforms](../transforms.md) has examples.\n");
        for (String name : discovered()) {
            page.append("\n## ")
                    .append(name)
                    .append("\n\n")
                    .append(SettingsReference.markdown(Chain.create(name).config()));
        }
        Path current = Files.writeString(Path.of("target", "settings.md"), page);
        assertThat(REFERENCE).as("a copy of %s", current.toAbsolutePath()).hasSameTextualContentAs(current);
    }

    private static List<String> discovered() {
        return ServiceLoader.load(Transformation.class).stream()
                .filter(provider -> provider.type().getPackage().equals(ManualTest.class.getPackage()))
                .map(provider -> provider.type().getSimpleName())
                .toList();
    }

    private static void check(Chain chain, String in, String out) {
        if (Envelope.is(untyped(in))) {
            assertThat(document(chain.apply(record(struct(in))))).isEqualTo(untyped(out));
            assertThat(document(chain.apply(sent(record(struct(in)))))).isEqualTo(untyped(out));
        } else {
            chain.assertShapes(in, out);
        }
    }

    private static Chain chainOf(String text) throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(text));
        Chain chain = new Chain(List.of());
        for (String name : properties.getProperty("transforms").split(",")) {
            Map<String, String> settings =
                    Utils.entriesWithPrefix(Utils.propsToStringMap(properties), "transforms." + name + ".");
            String type = settings.remove("type");
            assertThat(Chain.create(type).config().names()).containsAll(settings.keySet());
            chain = chain.then(Chain.of(type, settings));
        }
        return chain;
    }
}
