package dev.millrace.cli.migrate;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.TextFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The kinds of file that import reads. */
enum ImportFormat {
    RIVER,
    LOGSTASH,
    PIPELINES,
    CANAL;

    private static final String READABLE =
            "Import reads a river.toml, a Logstash pipeline or pipelines.yml, and a Canal adapter's application.yml with its mappings.";
    private static final Pattern CANAL_KEY = Pattern.compile(
            "(?im)^[^#\\n]*?\\b(es[-_]?mapping|canal[-_]?adapters|src[-_]?data[-_]?sources)[\"']?\\s*:");
    private static final Pattern LOGSTASH_SECTION = Pattern.compile("(?m)^\\s*+(input|filter|output)\\s*+[{#]");
    private static final Pattern PIPELINE_KEY =
            Pattern.compile("(?m)^[^#\\n]*?\\b(pipeline\\.id|path\\.config|config\\.string)|^-\\s");

    /** Another tool's file that import does not read, known by a text that such files have. */
    private record Unread(String sign, String what, String advice) {}

    private static final List<Unread> UNREAD = List.of(
            new Unread(
                    "dev\\.millrace\\.", "a connector file of Millrace", "Give it to millrace check or millrace run."),
            new Unread(
                    "io\\.debezium\\.",
                    "the settings of a Debezium connector",
                    "Most of them keep their names; see \"From Debezium\" in docs/migrating.md."),
            new Unread(
                    "io\\.confluent\\.connect\\.elasticsearch",
                    "the settings of Confluent's sink",
                    "Most of them keep their names; see \"From Confluent's sink\" in docs/migrating.md."),
            new Unread("JdbcSourceConnector", "the settings of a JDBC source connector", "Start from docs/polling.md."),
            new Unread(
                    "canal\\.(instance\\.|destinations)",
                    "the properties of a Canal server",
                    "Import the adapter's application.yml, or see \"From Canal\" in docs/migrating.md."),
            new Unread(
                    "(db|hbase|kudu)Mapping\\s*:",
                    "a mapping of a Canal adapter that does not write to Elasticsearch",
                    "Millrace writes only to Elasticsearch and OpenSearch."),
            new Unread(
                    "\"nodes\"\\s*:\\s*\\{",
                    "a schema.json of PGSync",
                    "Write each index as a SELECT; see docs/documents.md."));

    /** Goes by the content where the extension does not tell, and throws for a file that import does not read. */
    static ImportFormat of(Path path) {
        if (Files.isDirectory(path)) {
            boolean hasCanalFile = ImportFiles.list(path, "*.{yml,yaml}").stream()
                    .anyMatch(file -> CANAL_KEY.matcher(TextFile.read(file)).find());
            return hasCanalFile ? CANAL : LOGSTASH;
        }
        String name = path.toString().toLowerCase(Locale.ROOT);
        String text = TextFile.read(path);
        boolean isYaml = name.endsWith(".yml") || name.endsWith(".yaml");
        if (name.endsWith(".toml")) {
            return RIVER;
        } else if (isYaml && CANAL_KEY.matcher(text).find()) {
            return CANAL;
        } else if (isYaml && PIPELINE_KEY.matcher(text).find()) {
            return PIPELINES;
        } else if (!isYaml && LOGSTASH_SECTION.matcher(text).find()) {
            return LOGSTASH;
        }
        for (Unread format : UNREAD) {
            if (Pattern.compile(format.sign).matcher(text).find()) {
                throw new CommandException(
                        "%s looks like %s, which import does not read. %s".formatted(path, format.what, format.advice));
            }
        }
        if (name.endsWith(".conf")) {
            return LOGSTASH; // Its parser says where the file is broken.
        }
        throw new CommandException(
                path + " is in no format that import knows. " + READABLE + " If it is one of those, give --format.");
    }
}
