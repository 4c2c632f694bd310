package dev.millrace.cli.migrate;

import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The options of one {@code millrace import}.
 *
 * @param name the start of the names of connectors and topics
 * @param zone the time zone of the old tool's process
 * @param resume whether to begin at the old tool's saved position
 * @param escapes Logstash's {@code config.support_escapes}
 * @param binlog whether Logstash's statements become documents that follow the binlog
 */
record ImportRequest(
        Path file,
        @Nullable String name,
        ZoneId zone,
        boolean resume,
        boolean escapes,
        boolean binlog,
        Map<String, String> environment) {
    String nameOr(String otherwise) {
        return name == null ? otherwise : name;
    }

    /** Returns the zone of DATETIME columns: the one that the section names, or else that of the old tool. */
    ZoneId datetimeZone(Optional<String> named, ConfigSection section, String tool) {
        if (named.isEmpty()) {
            section.noteDiffers("DATETIME columns are taken to be in " + zone + ". If " + tool
                    + " ran in another zone, use --timezone.");
            return zone;
        }
        try {
            String id = named.get().replaceFirst("\\[dst_enabled_on_overlap:\\w+]$", "");
            return ZoneId.of(id.strip(), ZoneId.SHORT_IDS).normalized();
        } catch (DateTimeException e) {
            throw section.failure("The zone " + named.get() + " is not known. Write one such as Europe/Berlin.");
        }
    }
}
