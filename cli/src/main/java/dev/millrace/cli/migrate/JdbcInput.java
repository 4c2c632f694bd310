package dev.millrace.cli.migrate;

import dev.millrace.cli.pipeline.TextFile;
import dev.millrace.source.MySqlSourceConnector;
import dev.millrace.source.poll.MySqlPollingSourceConnector;
import dev.millrace.transforms.LogstashValues;
import dev.millrace.transforms.compat.FieldReference;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Turns one jdbc input into a source, and into the steps that make a Logstash event of each row. */
final class JdbcInput {
    private static final Pattern DURATION_PART = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)(ms|s|m|h|d|w|$)");
    private static final Map<String, Long> MILLIS_BY_UNIT = Map.of(
            "ms", 1L, "", 1_000L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L, "w", 604_800_000L);
    private static final String LAST_RUN = "last_run_metadata_path";

    private final ConfigSection section;

    private final ImportRequest request;
    private final EnvironmentVariables variables;

    private final JdbcUrl url;
    private final JdbcQuery query;
    private final ZoneId zone;
    private final boolean lowercases;

    JdbcInput(ConfigSection section, ImportRequest request, EnvironmentVariables variables) {
        this.section = section;
        this.request = request;
        this.variables = variables;

        url = JdbcUrl.of(section, "jdbc_connection_string", variables.report());
        try {
            query = JdbcQuery.of(section, request.binlog());
        } catch (IllegalArgumentException e) {
            dismiss(String.valueOf(e.getMessage()));
            throw e;
        }
        zone = zone();
        lowercases = section.flag("lowercase_column_names", true);
    }

    /** Returns the name that stands for this input in the names of connectors and topics. */
    String label() {
        Optional<String> label = section.text("id").or(query.sql()::table).or(() -> section.text("type"));
        return ConnectorDraft.legalName(label.orElse("jdbc"));
    }

    boolean followsBinlog() {
        return request.binlog();
    }

    /** Whether Logstash keeps another input's position in the same file, which is a common mistake. */
    boolean sharesLastRunFileWith(JdbcInput other) {
        return other != this && lastRunPath().equals(other.lastRunPath());
    }

    private String lastRunPath() {
        return section.takeRaw(LAST_RUN).map(ConfigNode::text).orElse("");
    }

    /** Returns the steps that turn a row into an event. {@code addedFields} are those that any input adds. */
    EditScript newEvent(Collection<FieldReference> addedFields) {
        Optional<FieldReference> target = section.text("target").map(EditScript::field);
        List<String> columnsAt = target.map(FieldReference::names).orElse(List.of());
        EditScript script = new EditScript(new EventFacts(columnsAt));
        addedFields.forEach(added -> script.facts.put(added, FieldFact.ABSENT));
        if (!query.isTracked() && !followsBinlog()) {
            script.add("remove", JdbcQuery.NO_COLUMN);
        }
        target.ifPresent(field -> script.add("nest", field));
        if (!query.sql().text().contains("@timestamp")) {
            script.add("now", FieldReference.TIMESTAMP);
            if (query.tracksTime()) {
                List<String> path = new ArrayList<>(columnsAt);
                path.add(lowercases ? query.trackingColumn().toLowerCase(Locale.ROOT) : query.trackingColumn());
                script.add("copy", new FieldReference(path), FieldReference.TIMESTAMP);
            }
        }
        script.facts.put(FieldReference.TIMESTAMP, FieldFact.UNKNOWN);
        script.write("default", "@version", "1");
        section.text("type").ifPresent(type -> section.translate("type", () -> script.write("default", "type", type)));
        FilterTranslator.addFields(section, script);
        FilterTranslator.each(section, "tags", script::tag);
        return script;
    }

    /** Keeps passes from renewing {@code @timestamp}. This is needed only if no filter sets or removes that field. */
    void keepTimestampStable(ConnectorDraft source) {
        if (query.tracksTime()) {
            section.noteDiffers("@timestamp is the row's " + query.trackingColumn()
                    + " and not the time of the read, so that reading a row again changes nothing.");
        } else if (followsBinlog()) {
            section.noteDiffers(
                    "@timestamp is the time of the read, so millrace verify needs --ignore-field @timestamp.");
        } else if (query.isTracked()) {
            source.set("pass.interval.ms", 0);
            section.noteDiffers(
                    "@timestamp is the time of the read, so a load renews it. Passes would too, and are off; to have them"
                            + " find what polls miss, remove the source's pass.interval.ms.");
        }
    }

    void addValuesTransform(ConnectorDraft sink) {
        String names = lowercases ? "" : "unchanged";
        sink.transform("columns", LogstashValues.class, "timezone", zone.getId(), "names", names);
    }

    ConnectorDraft source(String prefix, Collection<String> keyColumns, boolean deletes) {
        ConnectorDraft source = ConnectorDraft.source(
                prefix, followsBinlog() ? new MySqlSourceConnector() : new MySqlPollingSourceConnector());
        url.setOn(source);
        setLogin(source);
        source.set("datetime.timezone", zone.getId());
        if (followsBinlog()) {
            setDocument(source, keyColumns);
        } else {
            setStatement(source, keyColumns, deletes);
        }
        section.addStandardNotes("any-logstash-plugin");
        section.addStandardNotes("jdbc-input");
        return source;
    }

    private void setDocument(ConnectorDraft source, Collection<String> keyColumns) {
        source.document(label(), database(), query.sql().text(), keyColumns);
        section.addStandardNotes("jdbc-input-on-binlog");
        section.noteDiffers(
                "The source follows the binlog, so its user needs REPLICATION SLAVE and REPLICATION CLIENT. Documents gain the field _origin, and go when their rows do. The statement must give one row for each "
                        + String.join(" and ", keyColumns) + ".");
    }

    private void setStatement(ConnectorDraft source, Collection<String> keyColumns, boolean deletes) {
        source.set("statement.name", statementName()).set("statement.key.columns", String.join(",", keyColumns));
        query.setOn(source);
        // An input with deletes may read a journal table, where Logstash let the last row of each key decide.
        if (deletes && query.isTracked() && keyColumns.stream().noneMatch(query.trackingColumn()::equalsIgnoreCase)) {
            source.set("statement", query.sql().latestRowOfEach(keyColumns, query.trackingColumn()));
            section.noteDiffers(
                    "Of the rows with one " + String.join(" and ", keyColumns) + ", the source reads the one with the"
                            + " highest " + query.trackingColumn() + ", and stops if two have it. In a journal table,"
                            + " index those columns.");
        } else if (query.sql().joins()) {
            section.noteDiffers(
                    "Its statement must give one row for each " + String.join(" and ", keyColumns) + ". Of several,"
                            + " Logstash kept the last, and the source stops; group them, or select the latest.");
        }
        source.set("sweep.enabled", false);
        setSchedule(source);
        section.noteDiffers(
                "Documents gain the field _origin. A deleted row keeps its document, as it did; to have passes"
                        + " remove it, set the source's sweep.enabled to true.");
    }

    /** With {@code --resume}, has the source begin at the position that Logstash saved, if there is one. */
    void setStart(ConnectorDraft source, String prefix, boolean sharesLastRunFile) {
        boolean startsClean = section.flag("clean_run", false);
        boolean saves = section.flag("record_last_run", true) && !startsClean;
        if (followsBinlog()) {
            section.noteDiffers("Every row is loaded anew, since this is no position in the binlog.", LAST_RUN);
        } else if (!request.resume()) {
            section.noteDiffers("Every row is loaded anew. Use --resume to begin at this position instead.", LAST_RUN);
        } else if (sharesLastRunFile) {
            section.noteDiffers("It shares its " + LAST_RUN + " with another input, so every row is loaded anew.");
        } else if (!saves || !query.isTracked()) {
            section.noteDiffers("It has no position to resume from, so every row is loaded anew.");
        } else if (!section.has(LAST_RUN)) {
            throw section.failure("For --resume, set " + LAST_RUN + " to Logstash's file. By default that is"
                    + " plugins/inputs/jdbc/logstash_jdbc_last_run in its data folder, or ~/.logstash_jdbc_last_run.");
        } else {
            Path file = ImportFiles.require(section.require(LAST_RUN));
            String cursor = LastRunFile.cursor(file, query.tracksTime(), zone);
            source.startAt(Map.of("server", prefix, "table", statementName()), Map.of("cursor", cursor));
            section.noteDiffers("The source begins at " + cursor + ", by " + file + ", and loads nothing.", LAST_RUN);
        }
    }

    void dismiss(String why) {
        url.properties().dismissAsNotNeeded("Its input is not carried over.");
        section.dismissAsNotCarried(why);
    }

    private String statementName() {
        return database() + "." + label();
    }

    private String database() {
        return url.database().isEmpty() ? query.sql().database().orElse("information_schema") : url.database();
    }

    private ZoneId zone() {
        Optional<String> ofUrl = url.zone();
        return request.datetimeZone(section.text("jdbc_default_timezone").or(() -> ofUrl), section, "Logstash");
    }

    private void setLogin(ConnectorDraft source) {
        Optional<String> userOfUrl = url.properties().text("user");

        Optional<String> user = section.text("jdbc_user").or(() -> userOfUrl).filter(name -> !name.isBlank());
        source.set("database.user", user.orElseThrow(() -> section.failure("jdbc needs jdbc_user.")));
        Optional<Path> passwordFile = section.take("jdbc_password_filepath").map(ImportFiles::require);
        // Each source of the password overrides the one before it.
        source.setIfPresent("database.password", url.properties().text("password"));
        source.setIfPresent(
                "database.password", passwordFile.map(TextFile::read).map(String::strip));
        source.setIfPresent("database.password", variables.secret(section, "jdbc_password"));
    }

    private void setSchedule(ConnectorDraft source) {
        Optional<String> cron = section.text("schedule").map(String::strip);
        Optional<ConfigNode> period = section.take("interval").or(() -> section.take("period"));
        if (cron.isPresent()) {
            // Logstash's scheduler is in its JVM's zone, unless the text ends in another.
            boolean hasZone = cron.get().matches("(?s).*\\s([A-Za-z]+/[A-Za-z].*|UTC|GMT|[+-]\\d\\d:\\d\\d)");
            String zoneId = request.zone().normalized().getId();
            String schedule = hasZone || zoneId.equals("Z") ? cron.get() : cron.get() + " " + zoneId;
            if (source.accepts("poll.schedule", schedule)) {
                source.set("poll.schedule", schedule);
            } else {
                section.noteNotCarried("The source does not read this schedule. Set its poll.schedule.", "schedule");
            }
        } else if (period.isPresent()) {
            source.set("poll.interval.ms", Math.max(1, millis(period.get())));
        } else {
            section.noteDiffers("Logstash ran it once. The source goes on polling.");
            return;
        }
        if (!query.isTracked()) {
            source.set("pass.interval.ms", 1);
        }
    }

    /** Reads a time such as {@code 200ms} or {@code 1h30m}, as the scheduler of Logstash writes it. */
    private static long millis(ConfigNode node) {
        String text = node.text().strip();
        if (text.isEmpty() || !DURATION_PART.matcher(text).replaceAll("").isEmpty()) {
            throw node.failure("Expected a time such as 200ms or 1m30s.");
        }
        return DURATION_PART
                .matcher(text)
                .results()
                .mapToLong(part ->
                        Math.round(Double.parseDouble(part.group(1)) * MILLIS_BY_UNIT.getOrDefault(part.group(2), 0L)))
                .sum();
    }
}
