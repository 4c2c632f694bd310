package dev.millrace.sink.foreign;

import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SettingParsers;
import java.time.ZoneId;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.CaseInsensitiveValidString;

/** The settings for other programs' records. An empty name means none. */
public record ForeignRecordSettings(
        String versionField, String versionHeader, Tombstones tombstones, ZoneId canalZone) {
    static final String TOMBSTONES = "behavior.on.null.values";
    private static final String VERSION_FIELD = "external.version.field";
    private static final String VERSION_HEADER = "external.version.header";
    private static final String CANAL_ZONE = "canal.timezone";

    enum Tombstones {
        DELETE,
        IGNORE,
        FAIL
    }

    public static ConfigDef define(ConfigDef settings) {
        return settings.define(
                        VERSION_FIELD,
                        STRING,
                        "",
                        LOW,
                        "For records without `source.seq`: a field whose number or time is the document's version.")
                .define(VERSION_HEADER, STRING, "", LOW, "The same from a header, which a tombstone can have too.")
                .define(
                        TOMBSTONES,
                        STRING,
                        "delete",
                        CaseInsensitiveValidString.in("delete", "ignore", "fail"),
                        LOW,
                        "What another program's tombstone does: `delete`, `ignore` or `fail`.")
                .define(CANAL_ZONE, STRING, "UTC", LOW, "The zone of Canal's JVM, in which it writes a TIMESTAMP.");
    }

    public static ForeignRecordSettings parse(ParsedSettings settings) {
        if (!settings.text(VERSION_FIELD).isEmpty()
                && !settings.text(VERSION_HEADER).isEmpty()) {
            settings.add(VERSION_FIELD, "Set either this or " + VERSION_HEADER + ".");
        }
        return new ForeignRecordSettings(
                settings.text(VERSION_FIELD),
                settings.text(VERSION_HEADER),
                settings.choice(TOMBSTONES, Tombstones.class),
                settings.parse(CANAL_ZONE, SettingParsers::zone));
    }
}
