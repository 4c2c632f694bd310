package dev.millrace.cli.migrate.river;

import static dev.millrace.cli.migrate.model.ImportReport.Sort.DIFFERS;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_CARRIED;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_NEEDED;

import dev.millrace.cli.migrate.model.ConfigNode;
import dev.millrace.cli.migrate.model.ConfigSection;
import dev.millrace.cli.migrate.model.ConnectorDraft;
import dev.millrace.cli.migrate.model.ImportFiles;
import dev.millrace.cli.migrate.model.ImportReport;
import dev.millrace.cli.migrate.model.ImportRequest;
import dev.millrace.cli.migrate.model.MySqlAddress;
import dev.millrace.source.MySqlSourceConnector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Turns go-mysql-elasticsearch's {@code river.toml} into a binlog source and a sink. */
public final class RiverImport {
    private static final int MAX_ENTRIES = 5_000;
    private static final int FIRST_EVENT = 4;

    private final ImportRequest request;
    private final ImportReport report;
    private final ConfigSection river;

    public RiverImport(ImportRequest request, ImportReport report) {
        this.request = request;
        this.report = report;
        river = open("", TomlFile.read(request.file()));
    }

    public List<ConnectorDraft> connectors() {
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
            throw ruleSections.get(MAX_ENTRIES).spot().failure("Import reads at most " + MAX_ENTRIES + " rules.");
        }
        ruleSections.forEach(rule -> rules.add(RiverRule.read(rule)));
        rules.setOn(source, sink);
        setStart(source, prefix);
        noteTheRest();
        return List.of(source, sink);
    }

    private ConfigSection open(String name, ConfigNode table) {
        return report.open(name, table.spot(), TomlFile.settings(table));
    }

    private List<ConfigSection> sections(String name) {
        return river.take(name).map(ConfigNode::list).orElse(List.of()).stream()
                .map(section -> open(name, section))
                .toList();
    }

    private List<RiverTable> sources() {
        List<RiverTable> tables = new ArrayList<>();
        for (ConfigSection source : sections("source")) {
            source.require("tables")
                    .list()
                    .forEach(table -> tables.add(RiverTable.of(source.require("schema"), table)));
        }
        if (tables.isEmpty() || tables.size() > MAX_ENTRIES) {
            throw river.spot().failure("The [[source]] sections must list between 1 and " + MAX_ENTRIES + " tables.");
        }
        if (tables.stream().anyMatch(RiverTable::isWildcard)) {
            river.note(DIFFERS, "A table that is created later and matches a wildcard needs no restart.", "source");
        }
        return tables;
    }

    /** A target's pattern is also tried on names that begin with the prefix, so no schema may have that name. */
    private String prefix(List<RiverTable> tables) {
        String name = request.nameOr("river");
        return tables.stream().anyMatch(table -> table.schema().equalsIgnoreCase(name)) ? name + "-binlog" : name;
    }

    private void setDatabase(ConnectorDraft source) {
        Optional<MySqlAddress> address =
                MySqlAddress.parse(river.text("my_addr").orElse(""));
        if (address.isEmpty()) {
            river.note(
                    NOT_CARRIED,
                    "Millrace connects by host and port, not by a Unix socket. Check the source's database.hostname.",
                    "my_addr");
        }
        address.orElse(new MySqlAddress("localhost", "3306")).setOn(source);
        source.set(
                "database.user",
                river.text("my_user")
                        .filter(user -> !user.isBlank())
                        .orElseThrow(() -> river.spot().failure("The file needs my_user.")));
        river.text("my_pass").ifPresent(password -> source.set("database.password", password));
    }

    private void setCluster(ConnectorDraft sink) {
        boolean https = river.flag("es_https", false);
        String address = river.require("es_addr").text().strip();
        sink.set("connection.url", address.contains("://") ? address : (https ? "https://" : "http://") + address);
        if (https) {
            river.note(
                    DIFFERS,
                    "The server's certificate is now checked. For your own authority, set the sink's"
                            + " elastic.https.ssl.truststore.location.",
                    "es_https");
        }
        Optional<String> user = river.text("es_user");
        Optional<String> password = river.text("es_pass");
        if (user.isPresent() && password.isPresent()) {
            sink.set("connection.username", user.get()).set("connection.password", password.get());
        } else if (user.isPresent() || password.isPresent()) {
            river.note(NOT_NEEDED, "The river logs in only with both a user and a password.", "es_user", "es_pass");
        }
        river.note(
                NOT_NEEDED,
                "The sink sends at once when it is idle, and larger bulks under load. See batch.size and linger.ms.",
                "bulk_size",
                "flush_bulk_time");
    }

    private void setStart(ConnectorDraft source, String prefix) {
        boolean loads = river.text("mysqldump").isPresent();
        if (request.resume()) {
            source.set("snapshot.mode", "no_data").startAt(Map.of("server", prefix), savedPosition());
            river.note(
                    DIFFERS,
                    "The source begins at the position in master.info and loads nothing. Once it has caught up, set its"
                            + " snapshot.mode to initial, so that a table that you add later is loaded.",
                    "data_dir");
        } else {
            river.note(
                    DIFFERS, "Every table is loaded anew. Use --resume to begin at master.info instead.", "data_dir");
            if (!loads) {
                river.noteOnWhole(
                        DIFFERS,
                        "Without mysqldump the river loaded no existing rows, and the source does. To follow only"
                                + " changes, set its snapshot.mode to no_data.");
            }
        }
        river.note(NOT_NEEDED, "The source loads tables by itself, without a lock.", "mysqldump", "skip_master_data");
    }

    private Map<String, Object> savedPosition() {
        ConfigNode folder = river.take("data_dir")
                .orElseThrow(() ->
                        river.spot().failure("Without data_dir the river saved no position. Leave out --resume."));
        Path file = ImportFiles.require(folder.text() + "/master.info", request.file(), folder.spot());
        ConfigSection saved = open("master.info", TomlFile.read(file));
        String name = saved.text("bin_name")
                .orElseThrow(() -> saved.spot().failure("The river has saved no position yet. Leave out --resume."));
        return Map.of(
                "file",
                name,
                "pos",
                Math.max(FIRST_EVENT, saved.require("bin_pos").number().longValue()));
    }

    private void noteTheRest() {
        river.note(NOT_NEEDED, "Text is decoded by each column's own charset.", "my_charset");
        river.note(NOT_NEEDED, "The source picks an id, so it can run beside the river.", "server_id");
        river.note(NOT_NEEDED, "The source asks the server.", "flavor");
        river.note(DIFFERS, "Metrics are on JMX, and in millrace status.", "stat_addr", "stat_path");
        if (river.flag("skip_no_pk_table", false)) {
            river.note(
                    DIFFERS,
                    "A table without a primary key is sent if it has a unique one, and otherwise stops the source. List"
                            + " such tables in its table.exclude.list; millrace check names those that stop it.",
                    "skip_no_pk_table");
        }
        river.noteOnWhole(
                DIFFERS,
                "Times are written in the zone " + request.zone() + ". If the river ran in another, use --timezone.");
        river.noteOnWhole(
                DIFFERS,
                "Documents gain the field _origin, are always written whole, and follow TRUNCATE. A DECIMAL keeps every"
                        + " digit, a TIME its fraction, and a spatial column is GeoJSON.");
    }
}
