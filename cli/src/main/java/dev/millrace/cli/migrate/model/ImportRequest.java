package dev.millrace.cli.migrate.model;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked for.
 *
 * @param name starts the names of connectors and topics
 * @param zone of the old tool's process
 * @param resume whether to begin at the old tool's saved position
 * @param escapes Logstash's {@code config.support_escapes}
 */
public record ImportRequest(
        Path file,
        @Nullable String name,
        ZoneId zone,
        boolean resume,
        boolean escapes,
        Map<String, String> environment) {
    public String nameOr(String otherwise) {
        return name == null ? otherwise : name;
    }
}
