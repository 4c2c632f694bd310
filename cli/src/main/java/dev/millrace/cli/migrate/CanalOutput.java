package dev.millrace.cli.migrate;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of a Canal adapter's outer adapters for Elasticsearch.
 *
 * @param name such as {@code es7}, which is also the folder of its mappings
 * @param key empty if it has none
 */
record CanalOutput(ConfigSection section, String name, String key, String destination, String group) {
    private static final Pattern HOST =
            Pattern.compile("(?i)(https?://)?(?:([^:@/]*+):([^/]*)@)?(\\[[^]]++]|[^:/@]++)(:\\d++)?/?");

    /** A mapping with a key belongs to the adapter of that key, and any other to the keyless one of its group. */
    boolean runs(CanalMapping mapping) {
        boolean isInOtherFolder =
                mapping.folder().matches("es\\d*") && !mapping.folder().equals(name);
        boolean isInGroup = destination.equals(mapping.destination())
                && (mapping.group().isEmpty() || group.equals(mapping.group()));
        return !isInOtherFolder && key.equalsIgnoreCase(mapping.adapterKey()) && (!key.isEmpty() || isInGroup);
    }

    void setOn(ConnectorDraft sink) {
        // The adapter for Elasticsearch 8 has no transport client.
        boolean usesHttp = section.text("properties.mode")
                        .filter(mode -> mode.matches("(?i)rest|http"))
                        .isPresent()
                || name.equals("es8");
        ConfigNode hosts = section.require("hosts");
        List<String> urls = new ArrayList<>();
        for (String text : String.join(",", hosts.texts()).strip().split("\\s*,\\s*", -1)) {
            Matcher host = HOST.matcher(text);
            if (!host.matches()) {
                throw hosts.failure("Expected hosts such as 127.0.0.1:9200, separated by commas.");
            } else if (host.group(2) != null) {
                sink.set("connection.username", JdbcUrl.decoded(host.group(2)))
                        .set("connection.password", JdbcUrl.decoded(host.group(3)));
            }
            urls.add(Objects.toString(host.group(1), "http://")
                    + host.group(4)
                    + (usesHttp ? Objects.toString(host.group(5), "") : ":9200"));
        }
        sink.set("connection.url", String.join(",", urls));
        if (!usesHttp) {
            section.noteDiffers(
                    "Canal used the transport port. The sink uses HTTP, which is taken to be on port 9200.", "hosts");
        }
        section.text("properties.security.auth")
                .map(pair -> pair.split(":", 2))
                .filter(pair -> pair.length == 2)
                .ifPresent(pair -> sink.set("connection.username", pair[0]).set("connection.password", pair[1]));
        sink.setIfPresent("elastic.https.ssl.truststore.location", section.text("properties.security.ca.path"));
        section.noteNotNeeded("The sink finds the cluster by its addresses.", "properties.cluster.name");
    }
}
