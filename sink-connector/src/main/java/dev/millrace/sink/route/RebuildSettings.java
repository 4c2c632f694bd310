package dev.millrace.sink.route;

import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.millrace.core.ParsedSettings;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;

/** Makes a copy of a sink fill the successor of one of its indices, and write nothing else. */
public final class RebuildSettings {
    public static final String INDEX = "rebuild.index";
    public static final String INTO = "rebuild.into";

    private final String index;
    private final NameTemplate into;

    RebuildSettings(ParsedSettings settings) {
        index = settings.text(INDEX);
        String name = settings.text(INTO);
        if (index.isEmpty() != name.isEmpty()) {
            settings.add(index.isEmpty() ? INDEX : INTO, "Set both " + INDEX + " and " + INTO + ".");
        }
        into = NameTemplate.literal(name);
    }

    static ConfigDef define(ConfigDef settings) {
        return settings.define(
                        INDEX,
                        STRING,
                        "",
                        LOW,
                        "Set by [`millrace reindex`](../operations.md#reindex): only what belongs in this index is written.")
                .define(INTO, STRING, "", LOW, "The index that it is written to instead.");
    }

    /** What becomes of one of a table's targets. */
    Stream<SinkTarget> of(SinkTarget target, TemplateValues table) {
        if (index.isEmpty()) {
            return Stream.of(target);
        }
        return !target.index().varies()
                        && IndexNames.pattern(target.index(), table).equals(index)
                ? Stream.of(target.withIndex(into))
                : Stream.empty();
    }
}
