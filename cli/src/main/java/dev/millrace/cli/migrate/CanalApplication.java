package dev.millrace.cli.migrate;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A Canal adapter's application.yml: the databases that it reads, and the clusters that it writes to. */
record CanalApplication(Path file, Map<String, ConfigSection> dataSources, List<CanalOutput> outputs) {
    private static final String CONF = "canal.conf";
    private static final String SOURCES = "srcDataSources";
    private static final String ADAPTERS = "canalAdapters";

    static CanalApplication read(Path file, EnvironmentVariables variables) {
        ConfigSection top = SpringSettings.open("", YamlFile.read(file), variables);
        top.addStandardNotes("canal-application");
        ConfigNode node = top.takeRaw(CONF)
                .or(() -> top.takeRaw("canal").map(canal -> canal.table().get("conf")))
                .orElseThrow(
                        () -> top.failure("The file needs " + CONF + ", as a Canal adapter's application.yml has."));
        ConfigSection conf = SpringSettings.open(
                CONF,
                node,
                variables,
                SOURCES,
                ADAPTERS,
                "flatMessage",
                "syncBatchSize",
                "zookeeperHosts",
                "consumerProperties");
        conf.addStandardNotes("canal-conf");

        CanalApplication application = new CanalApplication(file, new LinkedHashMap<>(), new ArrayList<>());
        conf.takeRaw(SOURCES)
                .map(ConfigNode::table)
                .orElse(Map.of())
                .forEach((key, source) -> application.dataSources.put(
                        key, SpringSettings.open(SOURCES + " " + key, source, variables, "maxActive")));
        for (ConfigNode entry : rawList(conf, ADAPTERS)) {
            ConfigSection instance = SpringSettings.open(ADAPTERS, entry, variables);
            String destination = instance.text("instance").orElse("");
            for (ConfigNode group : rawList(instance, "groups")) {
                application.addOutputs(
                        destination,
                        SpringSettings.open("groups", group, variables, "groupId", "outerAdapters"),
                        variables);
            }
        }
        return application;
    }

    private void addOutputs(String destination, ConfigSection group, EnvironmentVariables variables) {
        String groupId = group.text("groupId").orElse("");
        for (ConfigNode entry : rawList(group, "outerAdapters")) {
            ConfigSection adapter = SpringSettings.open("outerAdapters", entry.flattened(), variables);
            String name = adapter.require("name").text().strip();
            if (name.matches("es\\d*")) {
                outputs.add(new CanalOutput(adapter, name, adapter.text("key").orElse(""), destination, groupId));
            } else if (name.equals("logger")) {
                adapter.dismissAsNotNeeded("The rows are in a Kafka topic, for anyone to read.");
            } else {
                adapter.dismissAsNotCarried(
                        "Millrace writes only to Elasticsearch and OpenSearch, and not to " + name + ".");
            }
        }
    }

    /** Variables are filled in later, so that one which only an unused part has need not be set. */
    private static List<ConfigNode> rawList(ConfigSection section, String key) {
        return section.takeRaw(key).map(ConfigNode::list).orElse(List.of());
    }
}
