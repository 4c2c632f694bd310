package dev.millrace.transforms;

import dev.millrace.core.ParsedSettings;
import dev.millrace.transforms.compat.LogstashFormat;
import java.time.ZoneId;
import java.util.Locale;
import org.apache.kafka.connect.connector.ConnectRecord;

/** Names and writes columns as Logstash's jdbc input does, for an index that it filled. */
public final class LogstashValues<R extends ConnectRecord<R>> extends FieldTransform<R> {
    private static final String NAMES = "names";

    private enum Names {
        LOWERCASE,
        UNCHANGED
    }

    @Override
    void define(TransformSettings settings) {
        settings.timezone("The zone in which `DATETIME` and `DATE` columns are meant.")
                .choice(NAMES, Names.LOWERCASE, "What becomes of the columns' names: `lowercase` or `unchanged`.");
    }

    @Override
    void describe(ParsedSettings config, FieldRule row) {
        ZoneId zone = TransformSettings.timezone(config);
        row.edit(fields -> fields.convertTyped(column -> LogstashFormat.plan(column, zone)));
        if (config.choice(NAMES, Names.class) == Names.LOWERCASE) {
            row.edit(fields -> fields.renameEach(name -> name.toLowerCase(Locale.ROOT)));
        }
    }
}
