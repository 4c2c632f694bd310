package dev.millrace.cli.migrate.logstash;

import static dev.millrace.cli.migrate.model.ImportReport.Sort.DIFFERS;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_CARRIED;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_NEEDED;

import dev.millrace.cli.migrate.model.ConfigNode;
import dev.millrace.cli.migrate.model.ConfigSection;
import dev.millrace.cli.migrate.model.ConnectorDraft;
import dev.millrace.cli.migrate.model.ImportFiles;
import dev.millrace.cli.migrate.model.ImportRequest;
import dev.millrace.source.poll.MySqlPollingSourceConnector;
import dev.millrace.transforms.LogstashValues;
import dev.millrace.transforms.compat.FieldReference;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** One jdbc input: a polling source, and the event that Logstash makes of each row. */
final class JdbcInput {
    static final String LAST_RUN = "last_run_metadata_path";

    final ConfigSection options;

    private final ImportRequest request;
    private final LogstashVariables variables;
    private final Path config;
    private final JdbcUrl url;
    private final JdbcQuery query;
    private final ZoneId zone;
    private final boolean lowercases;

    JdbcInput(ConfigSection options, ImportRequest request, LogstashVariables variables) {
        this.options = options;
        this.request = request;
        this.variables = variables;
        config = Path.of(options.spot().file());
        url = JdbcUrl.of(options, variables.report());
        try {
            query = JdbcQuery.of(options, config);
        } catch (IllegalArgumentException e) {
            url.properties().dismiss(NOT_NEEDED, "Its input is not carried over.");
            throw e;
        }
        zone = zone();
        lowercases = options.flag("lowercase_column_names", true);
    }

    /** What it is best called by. */
    String label() {
        return ConnectorDraft.legalName(options.text("id")
                .or(() -> query.original().table())
                .or(() -> options.text("type"))
                .orElse("jdbc"));
    }

    /** Where Logstash keeps its position, which several inputs may share by mistake. */
    String lastRunPath() {
        return options.takeRaw(LAST_RUN).map(ConfigNode::text).orElse("");
    }

    /** {@code marks} are the fields by which the pipeline's inputs tell their events apart. */
    EditScript newEvent(Collection<FieldReference> marks) {
        Optional<FieldReference> target = options.text("target").map(EditScript::field);
        EditScript script =
                new EditScript(new EventFacts(target.map(FieldReference::names).orElse(List.of())));
        marks.forEach(mark -> script.facts.put(mark, FieldFact.ABSENT));
        if (!query.isTracked()) {
            script.add("remove", JdbcQuery.NO_COLUMN);
        }
        target.ifPresent(field -> script.add("nest", field));
        if (!query.sql().text().contains("@timestamp")) {
            script.add("now", FieldReference.TIMESTAMP);
            if (query.tracksTime()) {
                List<String> path =
                        new ArrayList<>(target.map(FieldReference::names).orElse(List.of()));
                path.add(lowercases ? query.trackingColumn().toLowerCase(Locale.ROOT) : query.trackingColumn());
                script.add("copy", new FieldReference(path), FieldReference.TIMESTAMP);
            }
        }
        script.facts.put(FieldReference.TIMESTAMP, FieldFact.UNKNOWN);
        script.write("default", "@version", "1");
        options.text("type")
                .ifPresent(
                        type -> FilterTranslator.attempt(options, "type", () -> script.write("default", "type", type)));
        FilterTranslator.addFields(options, script);
        options.texts("tags").forEach(tag -> FilterTranslator.attempt(options, "tags", () -> script.tag(tag)));
        return script;
    }

    /** For events whose {@code @timestamp} no filter sets or removes. */
    void settleTimestamp(ConnectorDraft source) {
        if (query.tracksTime()) {
            options.noteOnWhole(
                    DIFFERS,
                    "@timestamp is the row's " + query.trackingColumn()
                            + " and not the time of the read, so that reading a row again changes nothing.");
        } else if (query.isTracked()) {
            source.set("pass.interval.ms", 0);
            options.noteOnWhole(
                    DIFFERS,
                    "@timestamp is the time of the read, so a load renews it. Passes would too, and are off; to have them"
                            + " find what polls miss, remove the source's pass.interval.ms.");
        }
    }

    void addValuesTo(ConnectorDraft sink) {
        sink.transform(
                "columns", LogstashValues.class, "timezone", zone.getId(), "names", lowercases ? "" : "unchanged");
    }

    ConnectorDraft source(String prefix, Collection<String> keyColumns, boolean ownsLastRun, boolean deletes) {
        ConnectorDraft source = ConnectorDraft.source(prefix, new MySqlPollingSourceConnector());
        url.setOn(source);
        setLogin(source);
        String database =
                url.database().isEmpty() ? query.original().database().orElse("information_schema") : url.database();
        String name = database + "." + label();
        source.set("statement.name", name).set("statement.key.columns", String.join(",", keyColumns));
        // An input with deletes may read a journal, and nothing in its file tells that from a table with a flag.
        boolean mayBeJournal =
                deletes && query.isTracked() && keyColumns.stream().noneMatch(query.trackingColumn()::equalsIgnoreCase);
        (mayBeJournal ? query.latestRowOfEach(keyColumns) : query).setOn(source);
        if (mayBeJournal) {
            options.noteOnWhole(
                    DIFFERS,
                    "Of the rows with one " + String.join(" and ", keyColumns) + ", the source reads the one with the"
                            + " highest " + query.trackingColumn() + ", and stops if two have it. In a journal table,"
                            + " index those columns.");
        } else if (query.sql().joins()) {
            options.noteOnWhole(
                    DIFFERS,
                    "Its statement must give one row for each " + String.join(" and ", keyColumns) + ". Of several,"
                            + " Logstash kept the last, and the source stops; group them, or select the latest.");
        }
        source.set("datetime.timezone", zone.getId()).set("sweep.enabled", false);
        setSchedule(source);
        savedCursor(ownsLastRun)
                .ifPresent(cursor -> source.startAt(Map.of("server", prefix, "table", name), Map.of("cursor", cursor)));
        noteTheRest();
        return source;
    }

    /** For an input that no output takes. */
    void dismiss() {
        url.properties().dismiss(NOT_NEEDED, "Its input is not carried over.");
        options.dismiss(NOT_CARRIED, "Its rows reach no elasticsearch output that is carried over.");
    }

    private ZoneId zone() {
        Optional<String> ofUrl = url.zone();
        Optional<String> named = options.text("jdbc_default_timezone").or(() -> ofUrl);
        if (named.isEmpty()) {
            options.noteOnWhole(
                    DIFFERS,
                    "DATETIME columns are taken to be in " + request.zone()
                            + ". If Logstash ran in another zone, use --timezone.");
            return request.zone();
        }
        try {
            return ZoneId.of(
                            named.get()
                                    .replaceFirst("\\[dst_enabled_on_overlap:\\w+]$", "")
                                    .strip(),
                            ZoneId.SHORT_IDS)
                    .normalized();
        } catch (DateTimeException e) {
            throw options.spot().failure("The zone " + named.get() + " is not known. Write one such as Europe/Berlin.");
        }
    }

    private void setLogin(ConnectorDraft source) {
        Optional<String> userOfUrl = url.properties().text("user");
        Optional<String> passwordOfUrl = url.properties().text("password");
        source.set(
                "database.user",
                options.text("jdbc_user")
                        .or(() -> userOfUrl)
                        .filter(user -> !user.isBlank())
                        .orElseThrow(() -> options.spot().failure("jdbc needs jdbc_user.")));
        Optional<String> ofFile = options.take("jdbc_password_filepath")
                .map(path -> ImportFiles.read(ImportFiles.require(path.text(), config, path.spot()))
                        .strip());
        variables
                .secret(options, "jdbc_password")
                .or(() -> ofFile)
                .or(() -> passwordOfUrl)
                .ifPresent(password -> source.set("database.password", password));
    }

    private void setSchedule(ConnectorDraft source) {
        Optional<String> cron = options.text("schedule").map(String::strip);
        Optional<ConfigNode> period = options.take("interval").or(() -> options.take("period"));
        if (cron.isPresent()) {
            // Logstash's scheduler is in its JVM's zone, unless the text ends in another.
            boolean hasZone = cron.get().matches("(?s).*\\s([A-Za-z]+/[A-Za-z].*|UTC|GMT|[+-]\\d\\d:\\d\\d)");
            String zoneId = request.zone().normalized().getId();
            String schedule = hasZone || zoneId.equals("Z") ? cron.get() : cron.get() + " " + zoneId;
            if (source.accepts("poll.schedule", schedule)) {
                source.set("poll.schedule", schedule);
            } else {
                options.note(NOT_CARRIED, "The source does not read this schedule. Set its poll.schedule.", "schedule");
            }
        } else if (period.isPresent()) {
            source.set("poll.interval.ms", Math.max(1, LogstashDurations.millis(period.get())));
        } else {
            options.noteOnWhole(DIFFERS, "Logstash ran it once. The source goes on polling.");
            return;
        }
        if (!query.isTracked()) {
            source.set("pass.interval.ms", 1);
        }
    }

    private Optional<String> savedCursor(boolean ownsLastRun) {
        boolean startsClean = options.flag("clean_run", false);
        boolean saves = options.flag("record_last_run", true) && !startsClean;
        if (!request.resume()) {
            options.note(
                    DIFFERS, "Every row is loaded anew. Use --resume to begin at this position instead.", LAST_RUN);
            return Optional.empty();
        } else if (!saves || !query.isTracked() || !ownsLastRun) {
            options.noteOnWhole(
                    DIFFERS,
                    ownsLastRun
                            ? "It has no position to resume from, so every row is loaded anew."
                            : "It shares its " + LAST_RUN + " with another input, so every row is loaded anew.");
            return Optional.empty();
        }
        ConfigNode path = options.take(LAST_RUN)
                .orElseThrow(
                        () -> options.spot()
                                .failure(
                                        "For --resume, set " + LAST_RUN + " to Logstash's file. By default that"
                                                + " is plugins/inputs/jdbc/logstash_jdbc_last_run in its data folder, or ~/.logstash_jdbc_last_run."));
        Path file = ImportFiles.require(path.text(), config, path.spot());
        String cursor = LastRunFile.cursor(file, query.tracksTime(), zone);
        options.note(DIFFERS, "The source begins at " + cursor + ", by " + file + ", and loads nothing.", LAST_RUN);
        return Optional.of(cursor);
    }

    private void noteTheRest() {
        FilterTranslator.noteCommonSettings(options);
        options.note(NOT_NEEDED, "The source has its own driver.", "jdbc_driver_class", "jdbc_driver_library");
        options.note(
                NOT_NEEDED,
                "The source always pages; see page.max.rows.",
                "jdbc_paging_enabled",
                "jdbc_paging_mode",
                "jdbc_page_size",
                "jdbc_fetch_size");
        options.note(
                NOT_NEEDED,
                "The source reconnects for as long as an outage lasts.",
                "jdbc_validate_connection",
                "jdbc_validation_timeout",
                "jdbc_pool_timeout",
                "connection_retry_attempts",
                "connection_retry_attempts_wait_time",
                "statement_retry_attempts",
                "statement_retry_attempts_wait_time");
        options.note(NOT_NEEDED, "The source logs no statements.", "sql_log_level");
        options.note(NOT_NEEDED, "Times are written in UTC either way.", "plugin_timezone");
        options.note(
                DIFFERS, "Text is decoded by its column's charset, and binary as UTF-8.", "charset", "columns_charset");
        options.noteOnWhole(
                DIFFERS,
                "Documents gain the field _origin. A deleted row keeps its document, as it did; to have passes remove it,"
                        + " set the source's sweep.enabled to true.");
    }
}
