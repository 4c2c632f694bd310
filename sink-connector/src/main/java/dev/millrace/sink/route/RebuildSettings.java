package dev.millrace.sink.route;

import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.millrace.core.ParsedSettings;
import java.util.List;
import org.apache.kafka.common.config.ConfigDef;

/** The settings with which a copy of a sink fills the successor of one of its indices, and writes nothing else. */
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

    /** During a rebuild, only the targets of the old index remain, and they write to the new one. */
    List<SinkTarget> apply(List<SinkTarget> targets, TemplateValues table) {
        return index.isEmpty()
                ? targets
                : targets.stream()
                        .filter(target ->
                                !target.index().varies() && index.equals(IndexNames.pattern(target.index(), table)))
                        .map(target -> target.withIndex(into))
                        .toList();
    }
}
