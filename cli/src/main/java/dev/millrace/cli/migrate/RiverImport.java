package dev.millrace.cli.migrate;

import dev.millrace.source.MySqlSourceConnector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Turns go-mysql-elasticsearch's {@code river.toml} into a binlog source and a sink. */
final class RiverImport {
    private static final int MAX_ENTRIES = 5_000;

    /** A binlog file's first event comes after its four magic bytes. */
    private static final int FIRST_EVENT = 4;

    private final ImportRequest request;
    private final ImportReport report;
    private final ConfigSection river;

    RiverImport(ImportRequest request, ImportReport report) {
        this.request = request;
        this.report = report;
        river = open("", TomlFile.read(request.file()));
    }

    List<ConnectorDraft> connectors() {
        List<RiverTable> tables = sources();
        String prefix = prefix(tables);
        ConnectorDraft source = ConnectorDraft.source(prefix, new MySqlSourceConnector());
        ConnectorDraft sink = ConnectorDraft.sink(prefix + "-sink", prefix);
        setDatabase(source);
        source.set(
                "table.include.list", tables.stream().map(RiverTable::pattern).collect(Collectors.joining(", ")));
        setCluster(sink);
        RiverRules rules = new RiverRules(tables, request.zone());
        List<ConfigSection> ruleSections = sections("rule");
        if (ruleSections.size() > MAX_ENTRIES) {
            throw ruleSections.get(MAX_ENTRIES).failure("Import reads at most " + MAX_ENTRIES + " rules.");
        }
        ruleSections.forEach(rule -> rules.add(RiverRule.read(rule)));
        rules.setOn(source, sink);
        setStart(source, prefix);
        noteOtherDifferences();
        return List.of(source, sink);
    }

    private ConfigSection open(String name, ConfigNode table) {
        return report.open(name, TomlFile.settings(table), UnaryOperator.identity());
    }

    private List<ConfigSection> sections(String name) {
        return river.list(name).stream().map(section -> open(name, section)).toList();
    }

    private List<RiverTable> sources() {
        List<RiverTable> tables = new ArrayList<>();
        for (ConfigSection source : sections("source")) {
            source.require("tables").list().forEach(name -> tables.add(RiverTable.of(source.require("schema"), name)));
        }
        if (tables.isEmpty() || tables.size() > MAX_ENTRIES) {
            throw river.failure("The [[source]] sections must list between 1 and " + MAX_ENTRIES + " tables.");
        }
        if (tables.stream().anyMatch(RiverTable::isWildcard)) {
            river.noteDiffers("A table that is created later and matches a wildcard needs no restart.", "source");
        }
        return tables;
    }

    /** The sink also tries a target's pattern on topic names, so the topic prefix must not be the name of a schema. */
    private String prefix(List<RiverTable> tables) {
        String name = request.nameOr("river");
        return tables.stream().anyMatch(table -> table.schema().equalsIgnoreCase(name)) ? name + "-binlog" : name;
    }

    private void setDatabase(ConnectorDraft source) {
        Optional<MySqlAddress> address =
                MySqlAddress.parse(river.text("my_addr").orElse(""));
        if (address.isEmpty()) {
            river.noteNotCarried(
                    "Millrace connects by host and port, not by a Unix socket. Check the source's database.hostname.",
                    "my_addr");
        }
        address.orElse(new MySqlAddress("localhost", "3306")).setOn(source);
        Optional<String> user = river.text("my_user").filter(name -> !name.isBlank());
        source.set("database.user", user.orElseThrow(() -> river.failure("The file needs my_user.")));
        source.setIfPresent("database.password", river.text("my_pass"));
    }

    private void setCluster(ConnectorDraft sink) {
        boolean https = river.flag("es_https", false);
        String address = river.require("es_addr").text().strip();
        sink.set("connection.url", address.contains("://") ? address : (https ? "https://" : "http://") + address);
        if (https) {
            river.noteDiffers(
                    "The server's certificate is now checked. For your own authority, set the sink's"
                            + " elastic.https.ssl.truststore.location.",
                    "es_https");
        }
        Optional<String> user = river.text("es_user");
        Optional<String> password = river.text("es_pass");
        if (user.isPresent() && password.isPresent()) {
            sink.set("connection.username", user.get()).set("connection.password", password.get());
        } else if (user.isPresent() || password.isPresent()) {
            river.noteNotNeeded("The river logs in only with both a user and a password.", "es_user", "es_pass");
        }
    }

    private void setStart(ConnectorDraft source, String prefix) {
        boolean loads = river.text("mysqldump").isPresent();
        if (request.resume()) {
            source.set("snapshot.mode", "no_data").startAt(Map.of("server", prefix), savedPosition());
            river.noteDiffers(
                    "The source begins at the position in master.info and loads nothing. Once it has caught up, set its"
                            + " snapshot.mode to initial, so that a table that you add later is loaded.",
                    "data_dir");
        } else {
            river.noteDiffers("Every table is loaded anew. Use --resume to begin at master.info instead.", "data_dir");
            if (!loads) {
                river.noteDiffers(
                        "Without mysqldump the river loaded no existing rows, and the source does. To follow only"
                                + " changes, set its snapshot.mode to no_data.");
            }
        }
    }

    private Map<String, Object> savedPosition() {
        ConfigNode folder = river.take("data_dir")
                .orElseThrow(() -> river.failure("Without data_dir the river saved no position. Leave out --resume."));
        Path file = ImportFiles.require(folder.text() + "/master.info", folder.position());
        ConfigSection saved = open("master.info", TomlFile.read(file));
        String name = saved.text("bin_name")
                .orElseThrow(() -> saved.failure("The river has saved no position yet. Leave out --resume."));
        long position = saved.require("bin_pos").number().longValue();
        return Map.of("file", name, "pos", Math.max(FIRST_EVENT, position));
    }

    private void noteOtherDifferences() {
        river.addStandardNotes("river");
        if (river.flag("skip_no_pk_table", false)) {
            river.noteDiffers(
                    "A table without a primary key is sent if it has a unique one, and otherwise stops the source. List"
                            + " such tables in its table.exclude.list; millrace check names those that stop it.",
                    "skip_no_pk_table");
        }
        river.noteDiffers(
                "Times are written in the zone " + request.zone() + ". If the river ran in another, use --timezone.");
        river.noteDiffers(
                "Documents gain the field _origin, are always written whole, and follow TRUNCATE. A DECIMAL keeps every"
                        + " digit, a TIME its fraction, and a spatial column is GeoJSON.");
    }
}
