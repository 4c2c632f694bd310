package dev.millrace.cli.migrate;

import static dev.millrace.cli.migrate.CelTranslator.FALSE;
import static dev.millrace.cli.migrate.CelTranslator.TRUE;
import static dev.millrace.cli.migrate.CelTranslator.and;
import static dev.millrace.cli.migrate.CelTranslator.not;
import static dev.millrace.cli.migrate.ElasticsearchOutput.template;

import dev.millrace.cli.migrate.PipelineSyntax.Branch;
import dev.millrace.cli.migrate.PipelineSyntax.Field;
import dev.millrace.cli.migrate.PipelineSyntax.Plugin;
import dev.millrace.cli.migrate.PipelineSyntax.Statement;
import dev.millrace.cli.migrate.PipelineSyntax.Truth;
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
import java.util.stream.Stream;
import org.apache.kafka.connect.transforms.DropHeaders;
import org.apache.kafka.connect.transforms.Filter;
import org.apache.kafka.connect.transforms.InsertHeader;
import org.apache.kafka.connect.transforms.predicates.RecordIsTombstone;

/** Follows one jdbc input's rows through the filters to the outputs, and makes a source and a sink per output. */
final class InputPipeline {
    private static final String VERSION_HEADER = "millrace.import.version";

    /** This version is above the counters that Logstash's writes have left, and below every source's seq. */
    private static final String LOW_VERSION = "1000000000000";

    private final JdbcInput input;
    private final String prefix;
    private final EditScript script;
    private final CelTranslator cel;
    private final List<ElasticsearchOutput> outputs = new ArrayList<>();

    /** The script must already hold the steps of the filters. */
    InputPipeline(String prefix, JdbcInput input, EditScript script, EnvironmentVariables variables) {
        this.prefix = prefix;
        this.input = input;
        this.script = script;
        cel = new CelTranslator(script.facts, variables);
    }

    /** Adds the outputs of the output section, for the events that no filter has dropped. */
    void addOutputs(List<Statement> statements) {
        addOutputs(statements, not(cel.of(new Truth(new Field(FieldReference.parse(FilterTranslator.DROPPED))))));
    }

    /** Returns the source and the sinks. Their settings depend on which documents all other inputs write. */
    List<ConnectorDraft> connectors(List<InputPipeline> all) {
        List<ConnectorDraft> connectors = new ArrayList<>();
        Set<String> keyColumns = new LinkedHashSet<>();
        for (ElasticsearchOutput writer : writers().toList()) {
            String name = prefix + "-sink" + (connectors.isEmpty() ? "" : "-" + (connectors.size() + 1));
            writer.section().translate(() -> {
                if (input.followsBinlog() && !keyColumns.isEmpty() && !keyColumns.equals(writer.idColumns())) {
                    throw new NotImportableException(
                            "Its document_id comes from other columns than an earlier output's. Give it an input of its own.");
                }
                connectors.add(sink(name, writer, all));
                keyColumns.addAll(writer.idColumns());
            });
        }
        outputs.stream().filter(output -> output.writes().equals(FALSE)).forEach(this::noteDeleteOnlyOutput);
        if (connectors.isEmpty()) {
            input.dismiss("Its rows reach no elasticsearch output that is carried over.");
            return connectors;
        }
        boolean deletes = writers().anyMatch(this::deletes);
        ConnectorDraft source = input.source(prefix, keyColumns.isEmpty() ? Set.of("id") : keyColumns, deletes);
        input.setStart(source, prefix, all.stream().anyMatch(other -> input.sharesLastRunFileWith(other.input)));
        if (script.facts.get(FieldReference.TIMESTAMP).equals(FieldFact.UNKNOWN)) {
            input.keepTimestampStable(source);
        }
        connectors.add(0, source);
        return connectors;
    }

    private Stream<ElasticsearchOutput> writers() {
        return outputs.stream().filter(output -> !output.writes().equals(FALSE));
    }

    /** Adds the outputs among these statements. {@code reaches} is the condition on the events that get to them. */
    private void addOutputs(List<Statement> statements, String reaches) {
        if (reaches.equals(FALSE)) {
            return;
        }
        for (Statement statement : statements) {
            statement.translate(() -> {
                if (statement instanceof Branch branch) {
                    String condition = cel.of(branch.test());
                    EditScript.check("if", and(reaches, condition));
                    addOutputs(branch.then(), and(reaches, condition));
                    addOutputs(branch.otherwise(), and(reaches, not(condition)));
                } else {
                    addOutput(((Plugin) statement).section(), reaches);
                }
            });
        }
    }

    private void addOutput(ConfigSection section, String reaches) {
        switch (section.name()) {
            case "elasticsearch", "opensearch" -> outputs.add(ElasticsearchOutput.of(section, reaches, cel));
            case "stdout", "null" -> section.dismissAsNotNeeded("The rows are in a Kafka topic, for anyone to read.");
            default -> section.dismissAsNotCarried("Millrace writes only to Elasticsearch and OpenSearch.");
        }
    }

    private void noteDeleteOnlyOutput(ElasticsearchOutput deleter) {
        ConfigSection section = deleter.section();
        if (writers().anyMatch(deleter::hasSameDocuments)) {
            section.dismissAsNotNeeded("The sink that writes these documents deletes them too.");
        } else {
            section.dismissAsNotCarried(
                    "A sink deletes only documents that its own input wrote. Select both kinds of row in"
                            + " one input, or set sweep.enabled to true on the source that writes them.");
        }
    }

    private ConnectorDraft sink(String name, ElasticsearchOutput writer, List<InputPipeline> all) {
        ConfigSection section = writer.section();
        if (writer.action().equals("update")
                && all.stream()
                                .flatMap(InputPipeline::writers)
                                .filter(writer::hasSameIndex)
                                .count()
                        > 1) {
            throw new NotImportableException("It adds fields to documents that another input writes, and the sink would"
                    + " replace those. Select all fields in one statement, or use a joined document.");
        }
        ConnectorDraft sink = ConnectorDraft.sink(name, prefix);
        new OutputConnection(section, cel.variables(), sink).set();
        sink.set("index", writer.index());
        sink.setIfPresent("routing", section.text("routing").map(text -> template(text, section, script.facts)));
        sink.setIfPresent("pipeline", section.text("pipeline").map(text -> constant(text, "pipeline")));
        List<String> hidden = new ArrayList<>();
        setParent(sink, section).ifPresent(hidden::add);
        input.addValuesTransform(sink);
        sink.transform(
                "filters", EditFields.class, "steps", script.text(), "key", input.followsBinlog() ? "" : writer.id());
        setCondition(sink, writer);
        if (!script.facts.get(EventFacts.METADATA).isAbsent()) {
            hidden.add("@metadata");
        }
        if (!hidden.isEmpty()) {
            sink.transform("hide", SelectFields.class, "exclude", String.join(",", hidden), "allow.missing", "true");
        }
        if (input.followsBinlog()) {
            sink.set("id", writer.idOfKey(script.facts));
        } else {
            shareDocuments(sink, writer, all);
        }
        writer.noteOtherDifferences();
        return sink;
    }

    /**
     * Keeps the deletes of an input whose documents others write too, as when one input reads a journal table and
     * another makes the first load. A sink with an {@code id} deletes only its own documents, and two sources' seqs
     * have no common order. So the deleting sink gets no {@code id}, and the other sinks write with a low version.
     */
    private void shareDocuments(ConnectorDraft sink, ElasticsearchOutput writer, List<InputPipeline> all) {
        List<InputPipeline> deleters = all.stream()
                .filter(other -> other.writers().filter(writer::hasSameIndex).anyMatch(other::deletes))
                .toList();
        List<InputPipeline> otherWriters = all.stream()
                .filter(other -> other != this && other.writers().anyMatch(writer::overlaps))
                .toList();
        boolean deletesForOthers = deletes(writer) && !otherWriters.isEmpty();
        boolean hasSoleDeleter = deleters.size() == 1 && writer.isAddressedById();
        if (deletesForOthers && hasSoleDeleter) {
            return;
        }
        ConfigSection section = writer.section();
        sink.set("id", "${key}");
        if (deletesForOthers) {
            section.noteNotCarried(
                    "Its deletes will miss the documents that another input wrote. If they share ids, select"
                            + " all their rows in one input.");
        } else if (hasSoleDeleter && otherWriters.contains(deleters.get(0))) {
            sink.transform("plain", Flatten.class)
                    .transform("unstamp", DropHeaders.class, "headers", HeaderNames.ORIGIN + "," + HeaderNames.SEQ)
                    .transform("version", InsertHeader.class, "header", VERSION_HEADER, "value.literal", LOW_VERSION)
                    .set("external.version.header", VERSION_HEADER);
            section.noteDiffers("It never replaces a document that the input with the deletes has written. Leave its"
                    + " source's sweep.enabled off.");
        }
    }

    private boolean deletes(ElasticsearchOutput writer) {
        return !deleteCondition(writer).equals(FALSE);
    }

    /** Returns the condition under which any output of this input deletes one of the writer's documents. */
    private String deleteCondition(ElasticsearchOutput writer) {
        return outputs.stream()
                .filter(writer::hasSameDocuments)
                .map(ElasticsearchOutput::deletes)
                .reduce(FALSE, CelTranslator::or);
    }

    /** Returns the name of the join field, if there is one. The sink writes that field in place of the event's. */
    private Optional<String> setParent(ConnectorDraft sink, ConfigSection section) {
        Optional<String> field = section.text("join_field");
        Optional<String> parent = section.text("parent").map(text -> template(text, section, script.facts));
        if (parent.isEmpty()) {
            return Optional.empty();
        } else if (field.isEmpty()) {
            sink.set("routing", parent.get());
            section.noteDiffers("Elasticsearch no longer has _parent, so it only routes the document.", "parent");
        } else {
            sink.set("join.field", field.get())
                    .set("join.name", constant("%{" + field.get() + "}", "join_field"))
                    .set("join.parent", parent.get());
        }
        return field;
    }

    /** {@link FilterRows} makes a delete of a row that fails it, which must apply only if Logstash deleted too. */
    private void setCondition(ConnectorDraft sink, ElasticsearchOutput writer) {
        ConfigSection section = writer.section();
        String writes = writer.writes();
        String deletes = deleteCondition(writer);
        boolean areOpposites = writes.equals(not(deletes)) || deletes.equals(not(writes));
        String condition = areOpposites ? writes : and(writes, not(deletes));
        if (condition.equals(TRUE)) {
            return;
        }
        if (input.followsBinlog()) {
            section.noteDiffers("A row that stops meeting its conditions loses its document.");
        } else if (deletes.equals(FALSE)) {
            sink.set("keep.deleted", true);
            section.noteDiffers(
                    "A row that stops meeting its conditions keeps its document, as it did. To have it removed,"
                            + " take keep.deleted out of the sink.");
        } else if (!areOpposites && !writes.equals(TRUE)) {
            // Rows that are neither written nor deleted become tombstones, which Connect's filter can drop.
            sink.transform("wanted", FilterRows.class, "condition", CelTranslator.or(writes, deletes))
                    .transform("flat", Flatten.class)
                    .transform("skip", Filter.class, "predicate", "unwanted")
                    .set("predicates", "unwanted")
                    .set("predicates.unwanted.type", RecordIsTombstone.class.getName());
            section.noteDiffers(
                    "The sink drops the rows that are neither written nor deleted, and would drop sweeps with"
                            + " them. Leave the source's sweep.enabled off. In a journal, leave such rows out by the"
                            + " statement, or they can hide the row before them.");
        }
        sink.transform("condition", FilterRows.class, "condition", condition);
    }

    private String constant(String text, String setting) {
        if (script.facts.of(LogstashTemplate.parse(text)).constant() instanceof String constant) {
            return constant;
        }
        throw new NotImportableException("Its " + setting + " must be the same for all rows of an input.");
    }
}
