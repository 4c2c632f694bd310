package dev.millrace.cli.migrate;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The options of one {@code millrace import}.
 *
 * @param name the start of the names of connectors and topics
 * @param zone the time zone of the old tool's process
 * @param resume whether to begin at the old tool's saved position
 * @param escapes Logstash's {@code config.support_escapes}
 */
record ImportRequest(
        Path file,
        @Nullable String name,
        ZoneId zone,
        boolean resume,
        boolean escapes,
        Map<String, String> environment) {
    String nameOr(String otherwise) {
        return name == null ? otherwise : name;
    }
}
