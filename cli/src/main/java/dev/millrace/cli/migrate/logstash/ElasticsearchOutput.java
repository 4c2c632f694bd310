package dev.millrace.cli.migrate.logstash;

import static dev.millrace.cli.migrate.model.ImportReport.Sort.DIFFERS;

import dev.millrace.cli.migrate.logstash.PipelineSyntax.Comparison;
import dev.millrace.cli.migrate.logstash.PipelineSyntax.Constant;
import dev.millrace.cli.migrate.logstash.PipelineSyntax.Field;
import dev.millrace.cli.migrate.model.ConfigNode;
import dev.millrace.cli.migrate.model.ConfigSection;
import dev.millrace.transforms.compat.FieldReference;
import dev.millrace.transforms.compat.LogstashTemplate;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What one elasticsearch output does with the events of one input.
 *
 * @param index as the sink's template
 * @param id as Logstash's, or empty if Elasticsearch made ids up
 * @param action the one for all events, or else {@code index}
 * @param writes the condition on events that it writes
 * @param deletes the condition on those whose documents it deletes
 */
record ElasticsearchOutput(
        ConfigSection output,
        String index,
        String id,
        Set<String> idColumns,
        String action,
        String writes,
        String deletes) {
    /** {@code reaches} is the condition on the events that get to the output. */
    static ElasticsearchOutput of(ConfigSection output, String reaches, CelTranslator cel) {
        if (output.text("script", "upsert").isPresent()) {
            throw new NotImportableException("The sink writes whole documents, and runs no script or upsert.");
        } else if (output.text("data_stream").filter("true"::equals).isPresent()) {
            throw new NotImportableException("A data stream takes no updates. Write to an index.");
        }
        Optional<String> named = output.text("index");
        Optional<String> alias = output.text("ilm_rollover_alias")
                .filter(unused -> !output.text("ilm_enabled").orElse("").equals("false"));
        String index = template(
                alias.or(() -> named)
                        .orElseThrow(
                                () -> new NotImportableException(
                                        "Its index depends on Logstash's version and settings. Set index to the name that it has.")),
                output,
                cel.facts());
        if (index.startsWith("${")) {
            throw new NotImportableException("The sink does not let a row choose the start of its index's name.");
        }
        String id = JodaPatterns.inText(output.text("document_id").orElse(""));
        Set<String> columns = cel.facts().of(LogstashTemplate.parse(id)).columns();
        if (!id.isEmpty() && columns.isEmpty()) {
            throw new NotImportableException(
                    "Its document_id comes from no column, or by a filter that is not carried over.");
        }
        LogstashTemplate action = LogstashTemplate.parse(output.text("action").orElse("index"));
        if (cel.facts().of(action).constant() instanceof String always) {
            if (always.equals("update") && !output.flag("doc_as_upsert", false)) {
                throw new NotImportableException(
                        "It adds fields to documents that something else creates, and the sink would replace them.");
            }
            boolean deletes = always.equals("delete");
            return new ElasticsearchOutput(
                    output,
                    index,
                    id,
                    columns,
                    always,
                    deletes ? CelTranslator.FALSE : reaches,
                    deletes ? reaches : CelTranslator.FALSE);
        } else if (action.parts().size() == 1 && action.parts().get(0) instanceof LogstashTemplate.Value value) {
            ConfigNode delete = new ConfigNode.Scalar(output.spot(), "delete", false);
            String deletes = cel.of(new Comparison("==", new Field(value.field()), new Constant(delete)));
            output.note(DIFFERS, "Every action but delete writes the whole document.", "action");
            return new ElasticsearchOutput(
                    output, index, id, columns, "index", reaches, CelTranslator.and(reaches, deletes));
        }
        throw new NotImportableException("Its action must be a word, or one field.");
    }

    /** Logstash's text with fields, as a template of the sink's. */
    static String template(String text, ConfigSection output, EventFacts facts) {
        StringBuilder template = new StringBuilder();
        for (LogstashTemplate.Part part :
                LogstashTemplate.parse(JodaPatterns.inText(text)).parts()) {
            if (part instanceof LogstashTemplate.Literal literal) {
                template.append(plain(literal.text()));
            } else if (part instanceof LogstashTemplate.Value value) {
                template.append(variable(value.field(), facts.get(value.field())));
            } else if (!facts.get(FieldReference.TIMESTAMP).isAbsent()) {
                String pattern = ((LogstashTemplate.Time) part).pattern();
                template.append("${row.@timestamp|").append(pattern).append('}');
                output.note(
                        DIFFERS,
                        "When a row's @timestamp changes, its document moves, and no copy stays behind."
                                + (pattern.contains("w") ? " Weeks begin on Sunday, and not on Monday." : ""),
                        "index");
            }
        }
        return template.toString();
    }

    /** The cluster and the index. */
    List<Object> place() {
        return List.of(output.texts("hosts"), output.texts("cloud_id"), index);
    }

    /** Whether the other output, which may be another input's, can write a document that this one writes. */
    boolean overlaps(ElasticsearchOutput other) {
        return place().equals(other.place()) && (id.equals(other.id) || idColumns.equals(other.idColumns));
    }

    /** Whether a document's id alone says where it is. */
    boolean isAddressedById() {
        return !index.contains("${") && !output.has("routing") && !output.has("parent");
    }

    private static String variable(FieldReference field, FieldFact fact) {
        if (fact.constant() instanceof String constant) {
            return plain(constant);
        } else if (fact.isAbsent()
                || field.isWithin(EventFacts.METADATA)
                || field.toString().matches("(?s).*[{}|].*")) {
            throw new NotImportableException(
                    "It needs " + field + ", which is neither the same for all rows nor in the document.");
        }
        return "${row." + String.join(".", field.names()) + "}";
    }

    private static String plain(String text) {
        if (text.contains("${")) {
            throw new NotImportableException("The sink would take its ${ for a variable.");
        }
        return text;
    }
}
