package dev.millrace.source.mysql.table;

import dev.millrace.core.MillraceConverter;
import dev.millrace.core.Origin;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.PatternList;
import dev.millrace.core.SettingParsers;
import dev.millrace.core.TopicNaming;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.column.RenderOptions;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.transforms.TransformChainText;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.CaseInsensitiveValidString;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * The settings that decide what a row's record looks like. It is immutable, except for its guard.
 *
 * @param keysCarryTypes whether a key's bytes may depend on its columns' types, as they do under Avro
 */
public record ColumnSettings(
        String topicPrefix,
        PatternList sharingTopic,
        boolean keysCarryTypes,
        PatternList included,
        HiddenColumnSettings hiddenColumns,
        HiddenColumnGuard guard,
        List<KeyRule> keyRules,
        RenderOptions rendering,
        FieldNameMode fieldNames,
        TransformChainText transforms,
        Predicate<TableId> needsKey) {
    public static final String SHARED_TOPIC = "shared.topic.tables";
    static final String INCLUDE = "column.include.list";
    public static final String EXCLUDE = "column.exclude.list";
    public static final String KEY_COLUMNS = "message.key.columns";
    static final String DATETIME_ZONE = "datetime.timezone";
    static final String TINYINT_AS_BOOLEAN = "tinyint1.as.boolean";
    static final String FIELD_NAMES = "field.name.adjustment.mode";

    /** Adds these settings to a connector's. */
    public static void define(ConfigDef settings) {
        settings.define(
                        SHARED_TOPIC,
                        ConfigDef.Type.STRING,
                        "",
                        PatternList.VALIDATOR,
                        Importance.MEDIUM,
                        "Regular expressions over `db.table` for the tables that [share one topic](../source.md#many-tables),"
                                + " `<prefix>.shared-tables`. Set it to `.*` if there are hundreds of tables.")
                .define(
                        INCLUDE,
                        ConfigDef.Type.STRING,
                        "",
                        PatternList.VALIDATOR,
                        Importance.MEDIUM,
                        "Patterns over `db.table.column`. If set, only these columns are sent, in every table.")
                .define(
                        EXCLUDE,
                        ConfigDef.Type.STRING,
                        "",
                        PatternList.VALIDATOR,
                        Importance.MEDIUM,
                        "Patterns over `db.table.column`. These columns are never sent, and cannot be in a key.")
                .define(
                        HiddenColumnSettings.ALLOW_MISSING,
                        ConfigDef.Type.BOOLEAN,
                        false,
                        Importance.LOW,
                        "Whether to accept a pattern in `column.exclude.list` that matches no column yet.")
                .define(
                        HiddenColumnSettings.REVIEWED,
                        ConfigDef.Type.STRING,
                        "",
                        PatternList.VALIDATOR,
                        Importance.LOW,
                        "Patterns over `db.table.column`. These columns may be sent although they could be a hidden"
                                + " column under a new name.")
                .define(
                        KEY_COLUMNS,
                        ConfigDef.Type.STRING,
                        "",
                        SettingParsers.validator(KeyRule::parseAll),
                        Importance.MEDIUM,
                        "Keys to use in place of the tables' own, as in `shop.orders:region,number;shop.log_.*:id`."
                                + " The columns must identify a row.")
                .define(
                        DATETIME_ZONE,
                        ConfigDef.Type.STRING,
                        "",
                        SettingParsers.validator(ColumnSettings::zone),
                        Importance.LOW,
                        "The zone in which DATETIME values are meant, such as `Europe/Berlin` or `+08:00`. Its offset"
                                + " is added to each. By default they have none.")
                .define(
                        TINYINT_AS_BOOLEAN,
                        ConfigDef.Type.BOOLEAN,
                        false,
                        Importance.LOW,
                        "Whether a signed TINYINT(1), which is what BOOLEAN declares, is `true` or `false`.")
                .define(
                        FIELD_NAMES,
                        ConfigDef.Type.STRING,
                        "none",
                        CaseInsensitiveValidString.in("none", "avro", "avro_unicode"),
                        Importance.LOW,
                        "What becomes of a character in a column's name that Avro forbids: `none` keeps it, `avro`"
                                + " writes `_`, and `avro_unicode` writes `_u00e9`, for an underscore too.");
    }

    public static ColumnSettings from(ParsedSettings config, String topicPrefix) {
        HiddenColumnSettings hidden = HiddenColumnSettings.from(config);
        return new ColumnSettings(
                topicPrefix,
                PatternList.of(config.text(SHARED_TOPIC)),
                !config.raw("key.converter").endsWith(MillraceConverter.class.getSimpleName()),
                PatternList.of(config.text(INCLUDE)),
                hidden,
                new HiddenColumnGuard(hidden),
                KeyRule.parseAll(config.text(KEY_COLUMNS)),
                new RenderOptions(zone(config.text(DATETIME_ZONE)), config.getBoolean(TINYINT_AS_BOOLEAN)),
                config.choice(FIELD_NAMES, FieldNameMode.class),
                new TransformChainText(config.originals()),
                table -> true);
    }

    /** Lets the tables that fail the test do without a key, since only statements read them. */
    public ColumnSettings needingKeysOf(Predicate<TableId> tables) {
        return new ColumnSettings(
                topicPrefix,
                sharingTopic,
                keysCarryTypes,
                included,
                hiddenColumns,
                guard,
                keyRules,
                rendering,
                fieldNames,
                transforms,
                tables);
    }

    boolean includes(TableId table, String column) {
        String name = table + "." + column;
        return (included.isEmpty() || included.matches(name))
                && !hiddenColumns.excluded().matches(name);
    }

    /** Returns the key that the user has chosen for this table, or an empty list. */
    public List<String> keyColumns(TableId table) {
        return keyRules.stream()
                .filter(rule -> rule.tables().matches(table.toString()))
                .findFirst()
                .map(KeyRule::columns)
                .orElse(List.of());
    }

    Origin origin(TableId table) {
        return new Origin(topicPrefix, table.db(), table.table());
    }

    String topic(TableId table) {
        return TopicNaming.ofTable(origin(table), sharingTopic.matches(table.toString()));
    }

    /** Adds to a fingerprint the transforms that Connect applies to the table's records. */
    public long withTransforms(long fingerprint, TopicSchema table) {
        return Fingerprint.of(fingerprint + " " + transforms.of(table.origin(), table.topic()));
    }

    String fieldName(String column) {
        return fieldNames.adjust(column);
    }

    private static @Nullable ZoneId zone(String name) {
        return name.isEmpty() ? null : SettingParsers.zone(name);
    }

    record KeyRule(PatternList tables, List<String> columns) {
        static List<KeyRule> parseAll(String rules) {
            return Stream.of(rules.split(";", -1))
                    .filter(rule -> !rule.isBlank())
                    .map(KeyRule::parse)
                    .toList();
        }

        private static KeyRule parse(String rule) {
            int colon = rule.lastIndexOf(':');
            String tables = rule.substring(0, Math.max(colon, 0));
            List<String> columns = Stream.of(rule.substring(colon + 1).split(",", -1))
                    .map(String::strip)
                    .filter(column -> !column.isEmpty())
                    .toList();
            long distinct = columns.stream().map(Column::fold).distinct().count();
            if (tables.isBlank() || columns.isEmpty() || distinct < columns.size()) {
                throw new ConfigException(
                        KEY_COLUMNS,
                        rule.strip(),
                        "Write a table, a colon and each column once, as in shop.orders:region,number.");
            }

            return new KeyRule(PatternList.of(tables), columns);
        }
    }

    /** Ways to make a name legal for Avro. */
    enum FieldNameMode {
        NONE,
        AVRO,
        AVRO_UNICODE;

        private static final Pattern ILLEGAL = Pattern.compile("\\W");
        private static final Pattern ILLEGAL_OR_UNDERSCORE = Pattern.compile("[\\W_]");

        String adjust(String name) {
            String legal =
                    switch (this) {
                        case NONE -> name;
                        case AVRO -> ILLEGAL.matcher(name).replaceAll("_");
                        case AVRO_UNICODE ->
                            ILLEGAL_OR_UNDERSCORE
                                    .matcher(name)
                                    .replaceAll(illegal -> "_u"
                                            + HexFormat.of()
                                                    .toHexDigits(illegal.group().charAt(0)));
                    };
            return this != NONE && (legal.isEmpty() || Character.isDigit(legal.charAt(0))) ? "_" + legal : legal;
        }
    }
}
