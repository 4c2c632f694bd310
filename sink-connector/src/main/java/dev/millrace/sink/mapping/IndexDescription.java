package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;

/** One index as {@code GET /NAME?flat_settings} describes it. */
public record IndexDescription(String name, JsonNode body) {
    public static final String HIDDEN = "index.hidden";
    public static final String WRITE_BLOCK = "index.blocks.write";

    public JsonNode mapping() {
        return body.path("mappings");
    }

    public JsonNode fields() {
        return mapping().path("properties");
    }

    public JsonNode aliases() {
        return body.path("aliases");
    }

    public JsonNode setting(String setting) {
        return body.path("settings").path(setting);
    }

    /** Elastic Serverless hides the UUID, so the name stands in for it there. */
    public String uuid() {
        return setting("index.uuid").asText(name);
    }

    public boolean hasUuid() {
        return !uuid().equals(name);
    }

    /** Whether the sink has noted anything in this index. */
    public boolean hasMeta() {
        return mapping().path("_meta").has(IndexMeta.KEY);
    }

    /** Each call parses a copy that the caller may change. */
    public IndexMeta meta() {
        return IndexMeta.of(mapping());
    }

    /** Whether the index gives back whole documents as they were written. */
    public boolean keepsSource() {
        JsonNode source = mapping().path("_source");
        String mode =
                setting("index.mapping.source.mode").asText(source.path("mode").asText());
        return source.path("enabled").asBoolean(true)
                && source.path("includes").isEmpty()
                && source.path("excludes").isEmpty()
                && (mode.isEmpty() || mode.equalsIgnoreCase("stored"));
    }
}
