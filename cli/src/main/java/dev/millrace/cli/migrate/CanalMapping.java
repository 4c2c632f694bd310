package dev.millrace.cli.migrate;

import dev.millrace.transforms.ParseJson;
import dev.millrace.transforms.SelectFields;
import dev.millrace.transforms.SplitList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One mapping file of Canal's Elasticsearch adapter.
 *
 * @param top the settings that say which database and adapter it is for
 * @param section its {@code esMapping}
 */
record CanalMapping(Path file, ConfigSection top, ConfigSection section) {
    static CanalMapping read(Path file, EnvironmentVariables variables) {
        ConfigSection top = SpringSettings.open(
                "",
                YamlFile.read(file),
                variables,
                "dataSourceKey",
                "outerAdapterKey",
                "destination",
                "groupId",
                "esMapping");
        ConfigNode mapping = top.takeRaw("esMapping").orElseThrow(() -> top.failure("The file needs esMapping."));
        String[] names = {
            "_index", "_type", "_id", "objFields", "etlCondition", "commitBatch", "syncByTimestamp", "syncInterval"
        };
        return new CanalMapping(file, top, SpringSettings.open("esMapping", mapping, variables, names));
    }

    String name() {
        return ConnectorDraft.legalName(String.valueOf(file.getFileName()).replaceFirst("\\.\\w+$", ""));
    }

    String folder() {
        return String.valueOf(
                file.toAbsolutePath().normalize().resolveSibling("").getFileName());
    }

    String dataSourceKey() {
        return top.require("dataSourceKey").text().strip();
    }

    String adapterKey() {
        return top.text("outerAdapterKey").orElse("");
    }

    String destination() {
        return top.text("destination").orElse("");
    }

    String group() {
        return top.text("groupId").orElse("");
    }

    String index() {
        return section.require("_index").text().strip();
    }

    /** Reads the statement, and throws {@link NotImportableException} if the sink cannot write what Canal wrote. */
    CanalId id() {
        if (!section.has("_id") && section.has("pk")) {
            throw new NotImportableException(
                    "With pk and no _id it only updates documents that something else creates, and the sink would replace them.");

        } else if (section.table("relations").size() > 1) {
            throw new NotImportableException("An index has one join field at most. Keep one of its relations.");
        }
        return CanalId.of(select(), section.require("_id").text().strip());
    }

    /** Adds the target and the transforms for the records of {@code document}. */
    void setOn(ConnectorDraft sink, String document, CanalId id, List<CanalMapping> all) {
        String target = "targets." + document + ".";
        String tables = ".*\\." + document;
        sink.append("targets", document);
        sink.set(target + "tables", tables).set(target + "index", index()).set(target + "id", id.template());

        List<String> hidden = new ArrayList<>(id.hidden());
        section.texts("skips").stream()
                .filter(field -> select().find(field).isPresent())
                .forEach(hidden::add);
        setRelation(sink, target)
                .filter(parent -> !id.key().contains(parent))
                .filter(hidden::remove)
                .ifPresent(parent -> section.noteDiffers(
                        parent + " stays in the document, since the sink takes the parent from it.", "skips"));
        sink.transform(document + "-hide", SelectFields.class, "tables", tables, "exclude", QuotedText.fields(hidden));
        section.table("objFields")
                .forEach((field, kind) -> section.translate(
                        "objFields",
                        () -> convert(sink, document, tables, field, kind.text().strip())));

        // A mapping that wrote whole documents would remove the fields that another one adds.
        if (all.stream()
                .anyMatch(other ->
                        other.section.flag("upsert", false) && other.index().equals(index()))) {
            sink.set(target + "write.method", "upsert");
        }
        section.addStandardNotes("canal-mapping");
    }

    private SelectItems select() {
        return SelectItems.of(section.require("sql").text().strip());
    }

    /** Returns the field that holds the parent's id, if this is a child. */
    private Optional<String> setRelation(ConnectorDraft sink, String target) {
        for (Map.Entry<String, ConfigNode> relation : section.table("relations").entrySet()) {
            ConfigNode name = relation.getValue().table().get("name");
            if (name == null) {
                throw relation.getValue().failure("A relation needs a name.");
            }
            sink.set(target + "join.field", relation.getKey()).set(target + "join.name", name.text());
            Optional<String> parent = Optional.ofNullable(
                            relation.getValue().table().get("parent"))
                    .map(ConfigNode::text)
                    .filter(field -> !field.isEmpty());
            sink.setIfPresent(target + "join.parent", parent.map(field -> "${row." + field + "}"));
            return parent;
        }
        return Optional.empty();
    }

    private void convert(ConnectorDraft sink, String document, String tables, String field, String kind) {
        String alias = document + "-field-"
                + (List.copyOf(section.table("objFields").keySet()).indexOf(field) + 1);
        String fields = QuotedText.field(field);
        if (kind.startsWith("object")) {
            sink.transform(alias, ParseJson.class, "tables", tables, "fields", fields);
            return;
        }
        // Canal takes the separator for a regular expression.
        String separator = kind.replaceFirst("^array:", "").strip();
        if (!kind.startsWith("array:") || !separator.matches("(\\\\\\W|[^\\\\.*+?|()\\[\\]{}^$])+")) {
            throw new NotImportableException(
                    field
                            + " stays text. Write object, or array: and a separator that is no pattern, as in array:; or array:\\|");
        }
        sink.transform(
                alias,
                SplitList.class,
                "tables",
                tables,
                "fields",
                fields,
                "separator",
                separator.replaceAll("\\\\(.)", "$1"));
        section.noteDiffers(
                "The items of " + field + " lose the blanks around them, and empty ones are left out.", "objFields");
    }
}
