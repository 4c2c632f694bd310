package dev.millrace.testbed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Artifacts, given as {@code group:name:version:type}, fetched by the {@code mvn} on the PATH. */
public final class MavenArtifacts {
    private static final String PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:";
    private static final String POM = """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>dev.millrace</groupId><artifactId>fetch</artifactId><version>1</version>
              <dependencies>%s</dependencies>
            </project>
            """;
    private static final String DEPENDENCY =
            "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version><type>%s</type></dependency>";

    private MavenArtifacts() {}

    /** A cached folder that holds the artifacts and their runtime dependencies. */
    public static Path jars(String name, String... artifacts) {
        return Cache.SHARED
                .folder(name, folder -> run(folder, "copy-dependencies", "-DincludeScope=runtime", artifacts))
                .resolve("files");
    }

    /** A cached folder that holds the archive's content. */
    static Path unpack(String name, String archive) {
        return Cache.SHARED
                .folder(name, folder -> run(folder, "unpack-dependencies", "-DexcludeTransitive", archive))
                .resolve("files");
    }

    private static void run(Path folder, String goal, String option, String... artifacts) throws IOException {
        String dependencies = Stream.of(artifacts)
                .map(artifact -> DEPENDENCY.formatted((Object[]) artifact.split(":", -1)))
                .collect(Collectors.joining());
        Files.writeString(folder.resolve("pom.xml"), POM.formatted(dependencies));
        new Command("mvn", "-q", "-B", PLUGIN + goal, option, "-DoutputDirectory=files")
                .in(folder)
                .run();
    }
}
