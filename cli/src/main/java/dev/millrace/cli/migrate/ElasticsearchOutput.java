package dev.millrace.cli.migrate;

import dev.millrace.cli.migrate.PipelineSyntax.Comparison;
import dev.millrace.cli.migrate.PipelineSyntax.Constant;
import dev.millrace.cli.migrate.PipelineSyntax.Field;
import dev.millrace.transforms.compat.FieldReference;
import dev.millrace.transforms.compat.LogstashTemplate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one elasticsearch output does with the events of one input.
 *
 * @param index the index, as a template of the sink's
 * @param id Logstash's document_id, or empty if Elasticsearch made ids up
 * @param action the action that all events have, or else {@code index}
 * @param writes the CEL condition on the events that are written
 * @param deletes the CEL condition on the events whose documents are deleted
 */
record ElasticsearchOutput(
        ConfigSection section,
        String index,
        String id,
        Set<String> idColumns,
        String action,
        String writes,
        String deletes) {
    /** Reads an output. {@code reaches} is the condition on the events that get to the output. */
    static ElasticsearchOutput of(ConfigSection section, String reaches, CelTranslator cel) {
        if (section.text("script", "upsert").isPresent()) {
            throw new NotImportableException("The sink writes whole documents, and runs no script or upsert.");
        } else if (section.text("data_stream").filter("true"::equals).isPresent()) {
            throw new NotImportableException("A data stream takes no updates. Write to an index.");
        }
        Optional<String> named = section.text("index");
        Optional<String> alias = section.text("ilm_rollover_alias");
        boolean usesAlias =
                alias.isPresent() && !section.text("ilm_enabled").orElse("").equals("false");
        if (!usesAlias && named.isEmpty()) {
            throw new NotImportableException(
                    "Its index depends on Logstash's version and settings. Set index to the name that it has.");
        }
        String index = template((usesAlias ? alias : named).orElseThrow(), section, cel.facts());
        if (index.startsWith("${")) {
            throw new NotImportableException("The sink does not let a row choose the start of its index's name.");
        }
        String id = JodaPatterns.inText(section.text("document_id").orElse(""));
        Set<String> columns = cel.facts().of(LogstashTemplate.parse(id)).columns();
        if (!id.isEmpty() && columns.isEmpty()) {
            throw new NotImportableException(
                    "Its document_id comes from no column, or by a filter that is not carried over.");
        }
        LogstashTemplate action = LogstashTemplate.parse(section.text("action").orElse("index"));
        if (cel.facts().of(action).constant() instanceof String always) {
            if (always.equals("update") && !section.flag("doc_as_upsert", false)) {
                throw new NotImportableException(
                        "It adds fields to documents that something else creates, and the sink would replace them.");
            }
            return always.equals("delete")
                    ? new ElasticsearchOutput(section, index, id, columns, always, CelTranslator.FALSE, reaches)
                    : new ElasticsearchOutput(section, index, id, columns, always, reaches, CelTranslator.FALSE);
        } else if (action.parts().size() == 1 && action.parts().get(0) instanceof LogstashTemplate.Value value) {
            ConfigNode delete = new ConfigNode.Scalar(section.position(), "delete", false);
            String deletes = cel.of(new Comparison("==", new Field(value.field()), new Constant(delete)));
            section.noteDiffers("Every action but delete writes the whole document.", "action");
            return new ElasticsearchOutput(
                    section, index, id, columns, "index", reaches, CelTranslator.and(reaches, deletes));
        }
        throw new NotImportableException("Its action must be a word, or one field.");
    }

    /** Turns Logstash's text with fields in it into a template of the sink's. */
    static String template(String text, ConfigSection section, EventFacts facts) {
        StringBuilder template = new StringBuilder();
        for (LogstashTemplate.Part part :
                LogstashTemplate.parse(JodaPatterns.inText(text)).parts()) {
            if (part instanceof LogstashTemplate.Literal literal) {
                template.append(withoutVariables(literal.text()));
            } else if (part instanceof LogstashTemplate.Value value) {
                template.append(templateOf(value.field(), facts.get(value.field())));
            } else if (!facts.get(FieldReference.TIMESTAMP).isAbsent()) {
                String pattern = ((LogstashTemplate.Time) part).pattern();
                template.append("${row.@timestamp|").append(pattern).append('}');
                section.noteDiffers(
                        "When a row's @timestamp changes, its document moves, and no copy stays behind."
                                + (pattern.contains("w") ? " Weeks begin on Sunday, and not on Monday." : ""),
                        "index");
            }
        }
        return template.toString();
    }

    /** Returns the id as a template over the record's key, which is all that a delete has. */
    String idOfKey(EventFacts facts) {
        StringBuilder template = new StringBuilder();
        for (LogstashTemplate.Part part : LogstashTemplate.parse(id).parts()) {
            FieldFact fact = facts.of(new LogstashTemplate(List.of(part)));
            if (fact.constant() instanceof String constant) {
                template.append(withoutVariables(constant));
            } else if (fact.isCopy()) {
                template.append(
                        idColumns.size() == 1
                                ? "${key}"
                                : "${row." + fact.columns().iterator().next() + "}");
            } else {
                throw new NotImportableException(
                        "A filter changes a value of its document_id, so a deleted row would not give its id. Make the id of plain columns, or leave out --binlog.");
            }
        }
        return id.isEmpty() ? "${key}" : template.toString();
    }

    /** Whether both outputs write to the same index of the same cluster. */
    boolean hasSameIndex(ElasticsearchOutput other) {
        return index.equals(other.index)
                && Stream.of("hosts", "cloud_id")
                        .allMatch(key -> section.texts(key).equals(other.section.texts(key)));
    }

    boolean hasSameDocuments(ElasticsearchOutput other) {
        return hasSameIndex(other) && id.equals(other.id);
    }

    /** Whether the other output, which may be another input's, can write a document that this one writes. */
    boolean overlaps(ElasticsearchOutput other) {
        return hasSameIndex(other) && (id.equals(other.id) || idColumns.equals(other.idColumns));
    }

    /** Whether a document's id alone says where it is. */
    boolean isAddressedById() {
        return !index.contains("${") && !section.has("routing") && !section.has("parent");
    }

    void noteOtherDifferences() {
        if (id.isEmpty()) {
            section.noteNotCarried(
                    "Without document_id Elasticsearch made up the ids. They now come from the column id, or the"
                            + " source's key columns. Write to a new index, or each row will be in it twice.");
        }
        if (!action.equals("index")) {
            section.noteDiffers("The sink writes whole documents, and replaces those that exist.", "action");
        }
        section.addStandardNotes("any-logstash-plugin");
        section.addStandardNotes("elasticsearch-output");
    }

    private static String templateOf(FieldReference field, FieldFact fact) {
        if (fact.constant() instanceof String constant) {
            return withoutVariables(constant);
        } else if (fact.isAbsent()
                || field.isWithin(EventFacts.METADATA)
                || field.toString().matches("(?s).*[{}|].*")) {
            throw new NotImportableException(
                    "It needs " + field + ", which is neither the same for all rows nor in the document.");
        }
        return "${row." + String.join(".", field.names()) + "}";
    }

    private static String withoutVariables(String text) {
        if (text.contains("${")) {
            throw new NotImportableException("The sink would take its ${ for a variable.");
        }
        return text;
    }
}
