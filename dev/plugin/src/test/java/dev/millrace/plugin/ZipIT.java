package dev.millrace.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The zip is a Confluent Hub component archive. */
class ZipIT {
    private static Path component;

    @BeforeAll
    static void unpack(@TempDir Path folder) {
        List<String> top = namesIn(Project.unpackPlugin(folder));
        assertThat(top).hasSize(1);
        component = folder.resolve(top.get(0));
    }

    @Test
    void isNamedAsItsManifestSays() throws IOException {
        JsonNode manifest = Json.parse(Files.readString(component.resolve("manifest.json")));
        String name = String.join(
                "-",
                manifest.at("/owner/username").asText(),
                manifest.path("name").asText(),
                manifest.path("version").asText());

        assertThat(component).hasFileName(name);
        assertThat(Project.pluginZip()).hasFileName(name + ".zip");
    }

    @Test
    void holdsThePluginItsManualAndItsExamples() {
        assertThat(namesIn(component)).containsExactlyInAnyOrder("manifest.json", "lib", "doc", "etc");
        assertThat(namesIn(component.resolve("lib")))
                .containsExactlyInAnyOrderElementsOf(namesIn(Project.plugins().resolve("millrace")));
        assertThat(component.resolve("doc/docs/mysql.md")).isNotEmptyFile();
        assertThat(component.resolve("etc/mysql-source.json")).isNotEmptyFile();
    }

    @Test
    void hasTheLicenceOfEachBundledJarAndOfNoOther() throws IOException {
        Path doc = component.resolve("doc");
        Map<String, List<String>> licences = new TreeMap<>();
        Files.readAllLines(doc.resolve("NOTICE")).stream()
                .dropWhile(line -> !line.startsWith("---"))
                .skip(1)
                .map(line -> line.split(" {2,}"))
                .forEach(row -> licences.put(row[0], List.of(row[2].split(" "))));
        List<String> bundled = namesIn(component.resolve("lib")).stream()
                .filter(jar -> !jar.startsWith("millrace-"))
                .map(jar -> jar.replaceFirst("-\\d.*", ""))
                .toList();

        assertThat(licences.keySet())
                .as("the jars in plugin/src/assembly/NOTICE")
                .containsExactlyInAnyOrderElementsOf(bundled);
        List<String> files =
                licences.values().stream().flatMap(List::stream).distinct().toList();
        assertThat(files)
                .allSatisfy(file -> assertThat(doc.resolve(file)).content().containsIgnoringCase("warrant"));
        assertThat(namesIn(doc.resolve("licenses"))).allMatch(file -> files.contains("licenses/" + file));
    }

    private static List<String> namesIn(Path folder) {
        return List.of(folder.toFile().list());
    }
}
