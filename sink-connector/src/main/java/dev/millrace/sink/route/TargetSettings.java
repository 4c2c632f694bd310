package dev.millrace.sink.route;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.Type.BOOLEAN;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.millrace.core.Origin;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.PatternList;
import dev.millrace.core.SettingParsers;
import dev.millrace.sink.mapping.IndexDefinition;
import dev.millrace.sink.mapping.MappingOverrides;
import dev.millrace.transforms.HidingTransforms;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.config.ConfigDef;

/** The settings that say where documents go: the connector's own, and those of named targets, which inherit them. */
public final class TargetSettings {
    /** With these two, which no connector takes, a preview shows only one index's documents, and as those of another. */
    public static final String REBUILD_INDEX = "rebuild.index";

    public static final String REBUILD_INTO = "rebuild.into";
    private static final String TARGETS = "targets";
    private static final String TABLES = "tables";
    private static final String INDEX = "index";
    private static final String ID = "id";
    private static final String ROUTING = "routing";
    private static final String PIPELINE = "pipeline";
    private static final String JOIN_FIELD = "join.field";
    private static final String JOIN_NAME = "join.name";
    private static final String JOIN_PARENT = "join.parent";
    private static final String OVERRIDES = "mapping.overrides";
    private static final String INDEX_SETTINGS = "index.settings";
    private static final String INDEX_ALIASES = "index.aliases";
    private static final String WRITE_METHOD = "write.method";
    private static final String KEEP = "keep.deleted";
    private static final String KEY_IGNORE = "key.ignore";
    private static final String SCHEMA_IGNORE = "schema.ignore";
    private static final String TOPIC = "${topic}";

    private final SinkTarget fallback;
    private final List<SinkTarget> named;
    private final String rebuildIndex;
    private final String rebuildInto;
    private final boolean ignoresSchemas;
    private final HidingTransforms transforms;

    /** The settings must have been parsed with a definition that went through {@link #defineNamed}. */
    public TargetSettings(ParsedSettings settings, Map<String, String> given) {
        fallback = new Reader(settings, given, "").read();
        named = names(given).stream()
                .map(name -> new Reader(settings, given, prefix(name)).read())
                .toList();
        rebuildIndex = settings.raw(REBUILD_INDEX);
        rebuildInto = settings.raw(REBUILD_INTO);
        ignoresSchemas = settings.getBoolean(SCHEMA_IGNORE);
        transforms = HidingTransforms.of(given);

        given.keySet().stream()
                .filter(name -> name.startsWith(TARGETS + ".") && !settings.defines(name))
                .forEach(name -> settings.add(
                        name, "No target has this setting. Check its spelling, and list the target in targets."));
    }

    public static ConfigDef define(ConfigDef settings) {
        return defineTarget(settings, "")
                .define(
                        TARGETS,
                        STRING,
                        "",
                        MEDIUM,
                        "Names of further destinations, separated by commas. Each needs `targets.<name>.tables`, a"
                                + " list of patterns, and may set any of the settings from `index` to `keep.deleted`"
                                + " under the same prefix.")
                .define(KEY_IGNORE, BOOLEAN, false, LOW, "Makes `${topic}+${partition}+${offset}` the default id.")
                .define(SCHEMA_IGNORE, BOOLEAN, false, LOW, "Leaves the fields to the index's dynamic mapping.");
    }

    /** Adds the settings of each target that {@code given} lists. */
    public static ConfigDef defineNamed(ConfigDef settings, Map<String, String> given) {
        for (String name : names(given)) {
            defineTarget(settings, prefix(name))
                    .define(prefix(name) + TABLES, STRING, "", PatternList.VALIDATOR, HIGH, "Its tables.");
        }
        return settings;
    }

    /** Returns every target that lists the table, or else the connector's own. */
    List<SinkTarget> of(TemplateValues table) {
        Origin origin = table.origin();
        List<String> names = List.of(origin.db() + "." + origin.table(), origin.toString(), table.topic());
        List<SinkTarget> matching = named.stream()
                .filter(target -> names.stream().anyMatch(target.tables()::matches))
                .toList();
        List<SinkTarget> targets = matching.isEmpty() ? List.of(fallback) : matching;
        return rebuildIndex.isEmpty() ? targets : forRebuild(targets, table);
    }

    private List<SinkTarget> forRebuild(List<SinkTarget> targets, TemplateValues table) {
        return targets.stream()
                .filter(target -> !target.index().varies())
                .filter(target -> rebuildIndex.equals(IndexNames.pattern(target.index(), table)))
                .map(target -> target.withIndex(NameTemplate.literal(rebuildInto)))
                .toList();
    }

    boolean ignoresSchemas() {
        return ignoresSchemas;
    }

    Set<String> fieldsToHide(Origin origin) {
        return transforms.required(origin.db() + "." + origin.table());
    }

    private static ConfigDef defineTarget(ConfigDef settings, String prefix) {
        return settings.define(prefix + INDEX, STRING, TOPIC, HIGH, "A template for the index or alias.")
                .define(
                        prefix + ID,
                        STRING,
                        "",
                        HIGH,
                        "A template for the id. Without it the id is `${key}`, and an index takes one table only.")
                .define(prefix + ROUTING, STRING, "", MEDIUM, "A template for the routing value.")
                .define(prefix + PIPELINE, STRING, "", LOW, "The ingest pipeline that documents go through.")
                .define(prefix + JOIN_FIELD, STRING, "", LOW, "The index's `join` field.")
                .define(prefix + JOIN_NAME, STRING, "${table}", LOW, "A template for the name in the relation.")
                .define(
                        prefix + JOIN_PARENT,
                        STRING,
                        "",
                        LOW,
                        "For children, a template for the parent's id. It is also their default routing.")
                .define(
                        prefix + OVERRIDES,
                        STRING,
                        "",
                        MEDIUM,
                        "A JSON object that gives fields a type or a whole mapping: `{\"area\": \"geo_shape\"}`.")
                .define(
                        prefix + INDEX_SETTINGS,
                        STRING,
                        "",
                        MEDIUM,
                        "A JSON object of the index's settings, such as its analysers: `{\"number_of_shards\": 3}`.")
                .define(
                        prefix + INDEX_ALIASES,
                        STRING,
                        "",
                        LOW,
                        "A JSON object of the index's aliases, each with any filter or routing: `{\"shop\": {}}`.")
                .define(
                        prefix + WRITE_METHOD,
                        STRING,
                        "insert",
                        MEDIUM,
                        "With `insert` a row replaces its whole document. With `upsert` it writes only its own fields of a"
                                + " [shared document](../sink.md#shared-documents).")
                .define(prefix + KEEP, BOOLEAN, false, MEDIUM, "Keeps documents through deletes and sweeps.");
    }

    private static List<String> names(Map<String, String> given) {
        return Arrays.stream(Objects.toString(given.get(TARGETS), "").split("[,\\s]+"))
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    private static String prefix(String name) {
        return TARGETS + "." + name + ".";
    }

    private enum WriteMethod {
        INSERT,
        UPSERT
    }

    private record Reader(ParsedSettings settings, Map<String, String> given, String prefix) {
        SinkTarget read() {
            PatternList tables = PatternList.of(prefix.isEmpty() ? "" : settings.text(prefix + TABLES));
            if (!prefix.isEmpty() && tables.isEmpty()) {
                settings.add(prefix + TABLES, "List the target's tables, as patterns over db.table.");
            }
            NameTemplate id = parse(ID, NameTemplate::parse, "");
            if (!id.isEmpty() && !id.varies()) {
                settings.add(name(ID), "All rows of a table would share one id. Add ${key} or a ${row.field}.");
            }
            boolean ignoresKey = settings.getBoolean(KEY_IGNORE);
            boolean upserts = parse(WRITE_METHOD, text -> SettingParsers.choice(WriteMethod.class, text), "insert")
                    == WriteMethod.UPSERT;
            SinkTarget.Join join = new SinkTarget.Join(
                    settings.text(name(JOIN_FIELD)),
                    parse(JOIN_NAME, NameTemplate::parse, ""),
                    parse(JOIN_PARENT, NameTemplate::parse, ""));
            if (join.field().isEmpty() && !join.parent().isEmpty()) {
                settings.add(name(JOIN_FIELD), "Name the index's join field, since " + JOIN_PARENT + " is set.");
            }
            NameTemplate routing = parse(ROUTING, NameTemplate::parse, "");
            return new SinkTarget(
                    tables,
                    parse(INDEX, IndexNames::parse, TOPIC),
                    id.isEmpty() ? NameTemplate.parse(ignoresKey ? "${topic}+${partition}+${offset}" : "${key}") : id,
                    !id.isEmpty() || ignoresKey || upserts,
                    routing.isEmpty() ? join.parent() : routing,
                    settings.text(name(PIPELINE)),
                    join,
                    new IndexDefinition(
                            settings.raw("name")
                                    + (prefix.isEmpty() ? "" : " " + prefix.substring(0, prefix.length() - 1)),
                            parse(OVERRIDES, MappingOverrides::parse, ""),
                            parse(INDEX_SETTINGS, IndexDefinition::parseSettings, ""),
                            parse(INDEX_ALIASES, IndexDefinition::parseAliases, ""),
                            !(settings.text(name(INDEX_SETTINGS)) + settings.text(name(INDEX_ALIASES))).isEmpty(),
                            settings.getBoolean(name(KEEP)),
                            upserts));
        }

        private String name(String setting) {
            return given.containsKey(prefix + setting) ? prefix + setting : setting;
        }

        private <T> T parse(String setting, Function<String, T> parser, String ifEmpty) {
            return settings.parse(name(setting), text -> parser.apply(text.isEmpty() ? ifEmpty : text));
        }
    }
}
