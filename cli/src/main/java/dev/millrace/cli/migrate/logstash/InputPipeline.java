package dev.millrace.cli.migrate.logstash;

import static dev.millrace.cli.migrate.model.ImportReport.Sort.DIFFERS;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_CARRIED;
import static dev.millrace.cli.migrate.model.ImportReport.Sort.NOT_NEEDED;

import dev.millrace.cli.migrate.logstash.PipelineSyntax.Branch;
import dev.millrace.cli.migrate.logstash.PipelineSyntax.Field;
import dev.millrace.cli.migrate.logstash.PipelineSyntax.Plugin;
import dev.millrace.cli.migrate.logstash.PipelineSyntax.Statement;
import dev.millrace.cli.migrate.logstash.PipelineSyntax.Truth;
import dev.millrace.cli.migrate.model.ConfigSection;
import dev.millrace.cli.migrate.model.ConnectorDraft;
import dev.millrace.core.HeaderNames;
import dev.millrace.transforms.EditFields;
import dev.millrace.transforms.FilterRows;
import dev.millrace.transforms.Flatten;
import dev.millrace.transforms.SelectFields;
import dev.millrace.transforms.compat.FieldReference;
import dev.millrace.transforms.compat.LogstashTemplate;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.transforms.DropHeaders;
import org.apache.kafka.connect.transforms.Filter;
import org.apache.kafka.connect.transforms.InsertHeader;
import org.apache.kafka.connect.transforms.predicates.RecordIsTombstone;

/** The way of one input's rows through the filters to the outputs: a source, and a sink for each output. */
final class InputPipeline {
    private static final String VERSION_HEADER = "millrace.import.version";
    /** Above the counters that Logstash's writes have left as versions, and below every source's seq. */
    private static final String LOW_VERSION = "1000000000000";

    final JdbcInput input;

    private final String prefix;
    private final EditScript script;
    private final CelTranslator cel;
    private final List<ElasticsearchOutput> deliveries = new ArrayList<>();

    /** {@code script} has the filters in it. */
    InputPipeline(
            String prefix, JdbcInput input, EditScript script, LogstashVariables variables, List<Statement> outputs) {
        this.prefix = prefix;
        this.input = input;
        this.script = script;
        cel = new CelTranslator(script.facts, variables);
        String kept = CelTranslator.not(cel.of(new Truth(new Field(FieldReference.parse(FilterTranslator.DROPPED)))));
        deliver(outputs, kept);
    }

    /** How many of its outputs write where that one does. */
    long writersTo(ElasticsearchOutput other) {
        return writers().stream()
                .filter(writer -> writer.place().equals(other.place()))
                .count();
    }

    List<ConnectorDraft> connectors(List<InputPipeline> all) {
        List<ConnectorDraft> connectors = new ArrayList<>();
        Set<String> keyColumns = new LinkedHashSet<>();
        for (ElasticsearchOutput writer : writers()) {
            try {
                connectors.add(sink(
                        prefix + "-sink" + (connectors.isEmpty() ? "" : "-" + (connectors.size() + 1)), writer, all));
                keyColumns.addAll(writer.idColumns());
            } catch (IllegalArgumentException e) {
                writer.output().dismiss(NOT_CARRIED, String.valueOf(e.getMessage()));
            }
        }
        deliveries.stream()
                .filter(delivery -> delivery.writes().equals(CelTranslator.FALSE))
                .forEach(this::noteDeleter);
        if (connectors.isEmpty()) {
            input.dismiss();
            return connectors;
        }
        boolean ownsLastRun = all.stream()
                .noneMatch(flow -> flow != this && flow.input.lastRunPath().equals(input.lastRunPath()));
        ConnectorDraft source = input.source(
                prefix,
                keyColumns.isEmpty() ? Set.of("id") : keyColumns,
                ownsLastRun,
                writers().stream().anyMatch(this::deletes));
        if (script.facts.get(FieldReference.TIMESTAMP).equals(FieldFact.UNKNOWN)) {
            input.settleTimestamp(source);
        }
        connectors.add(0, source);
        return connectors;
    }

    private List<ElasticsearchOutput> writers() {
        return deliveries.stream()
                .filter(delivery -> !delivery.writes().equals(CelTranslator.FALSE))
                .toList();
    }

    private void deliver(List<Statement> outputs, String reaches) {
        if (reaches.equals(CelTranslator.FALSE)) {
            return;
        }
        for (Statement statement : outputs) {
            if (statement instanceof Branch branch) {
                deliver(branch, reaches);
            } else {
                deliver(((Plugin) statement).options(), reaches);
            }
        }
    }

    private void deliver(Branch branch, String reaches) {
        try {
            String condition = cel.of(branch.test());
            EditScript.check("if", CelTranslator.and(reaches, condition));
            deliver(branch.then(), CelTranslator.and(reaches, condition));
            deliver(branch.otherwise(), CelTranslator.and(reaches, CelTranslator.not(condition)));
        } catch (IllegalArgumentException e) {
            FilterTranslator.dismiss(branch, e);
        }
    }

    private void deliver(ConfigSection output, String reaches) {
        try {
            switch (output.name()) {
                case "elasticsearch", "opensearch" -> deliveries.add(ElasticsearchOutput.of(output, reaches, cel));
                case "stdout", "null" ->
                    output.dismiss(NOT_NEEDED, "The rows are in a Kafka topic, for anyone to read.");
                default -> throw new NotImportableException("Millrace writes only to Elasticsearch and OpenSearch.");
            }
        } catch (IllegalArgumentException e) {
            output.dismiss(NOT_CARRIED, String.valueOf(e.getMessage()));
        }
    }

    private void noteDeleter(ElasticsearchOutput deleter) {
        if (writers().stream().anyMatch(writer -> sameDocuments(writer, deleter))) {
            deleter.output().dismiss(NOT_NEEDED, "The sink that writes these documents deletes them too.");
        } else {
            deleter.output()
                    .dismiss(
                            NOT_CARRIED,
                            "A sink deletes only documents that its own input wrote. Select both kinds of row in one input, or set"
                                    + " sweep.enabled to true on the source that writes them.");
        }
    }

    private static boolean sameDocuments(ElasticsearchOutput one, ElasticsearchOutput other) {
        return one.place().equals(other.place()) && one.id().equals(other.id());
    }

    private ConnectorDraft sink(String name, ElasticsearchOutput writer, List<InputPipeline> all) {
        ConfigSection output = writer.output();
        boolean shared = all.stream().mapToLong(flow -> flow.writersTo(writer)).sum() > 1;
        if (writer.action().equals("update") && shared) {
            throw new NotImportableException(
                    "It adds fields to documents that another input writes, and the sink would replace those."
                            + " Select all fields in one statement, or use a joined document.");
        }
        ConnectorDraft sink = ConnectorDraft.sink(name, prefix);
        new OutputConnection(output, cel.variables(), sink).set();
        sink.set("index", writer.index());
        output.text("routing")
                .ifPresent(routing -> sink.set("routing", ElasticsearchOutput.template(routing, output, script.facts)));
        output.text("pipeline").ifPresent(pipeline -> sink.set("pipeline", constant(pipeline, "pipeline")));
        Optional<String> joinField = setParent(sink, output);

        input.addValuesTo(sink);
        sink.transform("filters", EditFields.class, "steps", script.text(), "key", writer.id());
        setCondition(sink, writer);
        List<String> hidden = new ArrayList<>(joinField.stream().toList());
        if (!script.facts.get(EventFacts.METADATA).isAbsent()) {
            hidden.add("@metadata");
        }
        if (!hidden.isEmpty()) {
            sink.transform("hide", SelectFields.class, "exclude", String.join(",", hidden), "allow.missing", "true");
        }
        shareDocuments(sink, writer, all);
        noteTheRest(writer);
        return sink;
    }

    /**
     * Keeps the deletes of an input whose documents other inputs write too, as a journal's are written by a first load.
     * A sink with an {@code id} deletes only its own documents, and the seqs of two sources have no common order. So the
     * deleting sink gets no {@code id}, which one table in an index may lack, and the others get a low version.
     */
    private void shareDocuments(ConnectorDraft sink, ElasticsearchOutput writer, List<InputPipeline> all) {
        List<InputPipeline> deleters = all.stream()
                .filter(flow -> flow.writers().stream()
                        .anyMatch(other -> other.place().equals(writer.place()) && flow.deletes(other)))
                .toList();
        List<InputPipeline> rivals = all.stream()
                .filter(flow -> flow != this && flow.writers().stream().anyMatch(writer::overlaps))
                .toList();
        boolean oneDecides = deleters.size() == 1 && writer.isAddressedById();
        if (deletes(writer) && !rivals.isEmpty() && oneDecides) {
            return;
        }
        sink.set("id", "${key}");
        if (deletes(writer) && !rivals.isEmpty()) {
            writer.output()
                    .noteOnWhole(
                            NOT_CARRIED,
                            "Its deletes will miss the documents that another input wrote. If they share ids, select"
                                    + " all their rows in one input.");
        } else if (oneDecides && rivals.contains(deleters.get(0))) {
            sink.transform("plain", Flatten.class)
                    .transform("unstamp", DropHeaders.class, "headers", HeaderNames.ORIGIN + "," + HeaderNames.SEQ)
                    .transform("version", InsertHeader.class, "header", VERSION_HEADER, "value.literal", LOW_VERSION)
                    .set("external.version.header", VERSION_HEADER);
            writer.output()
                    .noteOnWhole(
                            DIFFERS,
                            "It never replaces a document that the input with the deletes has written. Leave its"
                                    + " source's sweep.enabled off.");
        }
    }

    private boolean deletes(ElasticsearchOutput writer) {
        return !deleteCondition(writer).equals(CelTranslator.FALSE);
    }

    private String deleteCondition(ElasticsearchOutput writer) {
        return deliveries.stream()
                .filter(other -> sameDocuments(writer, other))
                .map(ElasticsearchOutput::deletes)
                .reduce(CelTranslator.FALSE, CelTranslator::or);
    }

    /** Gives the join field, which the sink writes in place of the event's. */
    private Optional<String> setParent(ConnectorDraft sink, ConfigSection output) {
        Optional<String> field = output.text("join_field");
        Optional<String> parent =
                output.text("parent").map(text -> ElasticsearchOutput.template(text, output, script.facts));
        if (parent.isEmpty()) {
            return Optional.empty();
        } else if (field.isEmpty()) {
            sink.set("routing", parent.get());
            output.note(DIFFERS, "Elasticsearch no longer has _parent, so it only routes the document.", "parent");
            return Optional.empty();
        }
        sink.set("join.field", field.get())
                .set("join.name", constant("%{" + field.get() + "}", "join_field"))
                .set("join.parent", parent.get());
        return field;
    }

    /** A row that fails the condition becomes a delete, which may reach the index only if Logstash deleted too. */
    private void setCondition(ConnectorDraft sink, ElasticsearchOutput writer) {
        String deletes = deleteCondition(writer);
        boolean exact = writer.writes().equals(CelTranslator.TRUE)
                || writer.writes().equals(CelTranslator.not(deletes))
                || deletes.equals(CelTranslator.not(writer.writes()));
        String condition = exact && !writer.writes().equals(CelTranslator.TRUE)
                ? writer.writes()
                : CelTranslator.and(writer.writes(), CelTranslator.not(deletes));
        if (condition.equals(CelTranslator.TRUE)) {
            return;
        }
        if (!exact && !deletes.equals(CelTranslator.FALSE)) {
            skipUnless(CelTranslator.or(writer.writes(), deletes), sink, writer);
        }
        sink.transform("condition", FilterRows.class, "condition", condition);
        if (deletes.equals(CelTranslator.FALSE)) {
            sink.set("keep.deleted", true);
            writer.output()
                    .noteOnWhole(
                            DIFFERS,
                            "A row that stops meeting its conditions keeps its document, as it did. To have it removed, take"
                                    + " keep.deleted out of the sink.");
        }
    }

    /** Drops the rows that Logstash neither wrote nor deleted. Connect's filter can test only for a tombstone. */
    private static void skipUnless(String condition, ConnectorDraft sink, ElasticsearchOutput writer) {
        sink.transform("wanted", FilterRows.class, "condition", condition)
                .transform("flat", Flatten.class)
                .transform("skip", Filter.class, "predicate", "unwanted")
                .set("predicates", "unwanted")
                .set("predicates.unwanted.type", RecordIsTombstone.class.getName());
        writer.output()
                .noteOnWhole(
                        DIFFERS,
                        "The sink drops the rows that are neither written nor deleted, and would drop sweeps with"
                                + " them. Leave the source's sweep.enabled off. In a journal, leave such rows out by the"
                                + " statement, or they can hide the row before them.");
    }

    private String constant(String text, String setting) {
        if (script.facts.of(LogstashTemplate.parse(text)).constant() instanceof String constant) {
            return constant;
        }
        throw new NotImportableException("Its " + setting + " must be the same for all rows of an input.");
    }

    private static void noteTheRest(ElasticsearchOutput writer) {
        ConfigSection output = writer.output();
        if (writer.id().isEmpty()) {
            output.noteOnWhole(
                    NOT_CARRIED,
                    "Without document_id Elasticsearch made up the ids. They now come from the column id, or the source's"
                            + " statement.key.columns. Write to a new index, or each row will be in it twice.");
        }
        if (!writer.action().equals("index")) {
            output.note(DIFFERS, "The sink writes whole documents, and replaces those that exist.", "action");
        }
        FilterTranslator.noteCommonSettings(output);
        output.note(NOT_NEEDED, "The sink writes whole documents.", "doc_as_upsert");
        output.note(NOT_NEEDED, "Elasticsearch no longer has types.", "document_type");
        output.note(
                DIFFERS,
                "The sink has its own versions, which are higher than any counter.",
                "version",
                "version_type");
        output.note(
                DIFFERS,
                "The sink installs no template. One that Logstash has installed still applies.",
                "template",
                "template_name",
                "template_overwrite",
                "template_api",
                "manage_template");
        output.note(NOT_NEEDED, "The sink sets up no lifecycle.", "ilm_enabled", "ilm_pattern", "ilm_policy");
    }
}
