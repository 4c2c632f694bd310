package dev.millrace.source.document;

import dev.millrace.core.PatternList;
import dev.millrace.source.document.DeclaredPart.Role;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.RowCondition;
import dev.millrace.source.mysql.table.JoinQuery.Match;
import dev.millrace.source.mysql.table.JoinQuery.Sort;
import dev.millrace.source.select.SelectStatement;
import dev.millrace.source.select.Shard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.jspecify.annotations.Nullable;

/** Reads the settings under {@code documents.}, which no ConfigDef can list because users choose their names. */
public final class DocumentSettings {
    public static final String NAMES = "documents";
    public static final String COLUMN_WAIT = "document.column.wait.ms";
    public static final String MAX_BYTES = "document.max.bytes";
    public static final String ALLOW_UNINDEXED = "document.allow.unindexed.joins";

    /** MySQL joins at most 61 tables in one query. */
    private static final int MAX_DEPTH = 30;

    private static final TableId NO_TABLE = new TableId("", "");

    private final NavigableMap<String, String> unread = new TreeMap<>();
    private final List<DocumentTemplate> templates = new ArrayList<>();
    private final List<ServerProblem> problems = new ArrayList<>();

    public DocumentSettings(List<String> names, int maxBytes, Duration columnWait, Map<String, String> settings) {
        settings.forEach((name, value) -> {
            if (name.startsWith(NAMES + '.') && value != null && !value.isBlank()) {
                // A statement keeps its blank lines, so that errors give the lines that its author sees.
                unread.put(name, name.endsWith(".sql") ? value : value.strip());
            }
        });
        for (String name :
                names.stream().filter(name -> !name.isBlank()).distinct().toList()) {
            if (name.matches("[\\w-]{1,100}")) {
                templates.add(template(name, maxBytes, columnWait));
            } else {
                problems.add(
                        new ServerProblem(NAMES, "'" + name + "' must be 1 to 100 ASCII letters, digits, '_' or '-'."));
            }
        }
        unread.keySet()
                .forEach(name -> problems.add(new ServerProblem(
                        name,
                        "No document has this setting. List the document in " + NAMES
                                + ". After its name come sql and database, or table, columns and where; key and shards; or embed.<field> and"
                                + " table, columns, where, on, order, values or through.")));
    }

    public static void define(ConfigDef settings) {
        settings.define(
                        NAMES,
                        ConfigDef.Type.LIST,
                        "",
                        Importance.MEDIUM,
                        "The names of [documents](../documents.md), each declared under `documents.<name>`.")
                .define(
                        MAX_BYTES,
                        ConfigDef.Type.INT,
                        16 << 20,
                        ConfigDef.Range.between(1, 1 << 30),
                        Importance.LOW,
                        "A document larger than this stops the task.")
                .define(
                        COLUMN_WAIT,
                        ConfigDef.Type.INT,
                        60_000,
                        ConfigDef.Range.atLeast(0),
                        Importance.LOW,
                        "How long a dropped column that a document names may take to come back, before the task stops.")
                .define(
                        ALLOW_UNINDEXED,
                        ConfigDef.Type.BOOLEAN,
                        false,
                        Importance.LOW,
                        "Whether to accept an `embed` on columns without an index, where each change scans a table.");
    }

    /** The definitions are valid only if there are no problems. */
    public List<DocumentDefinition> all() {
        return templates.stream().map(template -> template.declared).toList();
    }

    public DocumentCatalog newCatalog() {
        return new DocumentCatalog(List.copyOf(templates));
    }

    public List<ServerProblem> problems() {
        return List.copyOf(problems);
    }

    private DocumentTemplate template(String name, int maxBytes, Duration columnWait) {
        String setting = NAMES + '.' + name;
        List<String> key = optional(setting + ".key", DocumentSyntax::columns, List.of());
        SelectStatement statement;
        DeclaredPart root;
        if (unread.containsKey(setting + ".sql")) {
            String database = optional(setting + ".database", DocumentSyntax::database, "");
            statement = optional(
                            setting + ".sql",
                            sql -> Optional.of(SelectStatement.parse(sql, database, key)),
                            Optional.<SelectStatement>empty())
                    .orElse(null);
            root = statementRoot(setting, statement);
        } else {
            root = root(setting);
            statement = key.isEmpty() || root.table().equals(NO_TABLE) ? null : root.asStatement(key);
        }
        var definition = new DocumentDefinition(
                name, root.withDescendants().toList(), statement, maxBytes, columnWait, Shard.NONE, null);
        List<String> names = Shard.namesIn(root.table());
        for (TableId table : definition.tables()) {
            if (!names.containsAll(Shard.namesIn(table))) {
                problems.add(
                        new ServerProblem(
                                root.tableSetting(),
                                table + " has a placeholder that the root table " + root.table()
                                        + " lacks. The root's name must have them all, since each of its tables is one shard."));
            }
        }
        return new DocumentTemplate(definition, optional(setting + ".shards", PatternList::of, PatternList.of("")));
    }

    /** The root of a statement's shards is the first of its tables with most placeholders. */
    private DeclaredPart statementRoot(String setting, @Nullable SelectStatement statement) {
        for (String other : List.of(".table", ".columns", ".where")) {
            if (unread.remove(setting + other) != null) {
                problems.add(new ServerProblem(
                        setting + other, "The document has sql, which takes the place of this. Remove one of them."));
            }
        }
        TableId table = statement == null
                ? NO_TABLE
                : Collections.max(
                        statement.tables(),
                        Comparator.comparingInt(one -> Shard.namesIn(one).size()));
        return new DeclaredPart(
                setting,
                Role.STATEMENT,
                "",
                table,
                List.of(),
                RowCondition.ALWAYS,
                List.of(),
                List.of(),
                embeds(setting, 1));
    }

    private DeclaredPart root(String setting) {
        TableId table = required(setting + ".table", DocumentSyntax::table, NO_TABLE);
        List<String> columns = optional(setting + ".columns", DocumentSyntax::columns, List.of());
        return new DeclaredPart(
                setting, Role.ROWS, "", table, columns, where(setting), List.of(), List.of(), embeds(setting, 1));
    }

    private List<DeclaredPart> embeds(String parent, int depth) {
        String prefix = parent + ".embed.";
        List<String> fields = unread.subMap(prefix, prefix + Character.MAX_VALUE).keySet().stream()
                .map(name -> name.substring(prefix.length()).split("\\.", -1)[0])
                .filter(field -> !field.isBlank())
                .distinct()
                .toList();
        if (depth > MAX_DEPTH && !fields.isEmpty()) {
            problems.add(new ServerProblem(NAMES, "Tables can be embedded at most " + MAX_DEPTH + " deep."));
            return List.of();
        }
        return fields.stream().map(field -> embed(prefix + field, field, depth)).toList();
    }

    private DeclaredPart embed(String setting, String field, int depth) {
        List<String> values = optional(setting + ".values", DocumentSyntax::oneColumn, List.of());
        DeclaredPart part = new DeclaredPart(
                setting,
                values.isEmpty() ? Role.ROWS : Role.VALUES,
                field,
                required(setting + ".table", DocumentSyntax::table, NO_TABLE),
                values.isEmpty() ? optional(setting + ".columns", DocumentSyntax::columns, List.of()) : values,
                where(setting),
                on(setting),
                order(setting),
                values.isEmpty() ? embeds(setting, depth + 1) : List.of());
        String link = setting + ".through";
        if (!unread.containsKey(link)) {
            return part;
        }
        TableId linkTable = required(link, DocumentSyntax::table, NO_TABLE);
        return new DeclaredPart(
                link, Role.LINK, field, linkTable, List.of(), where(link), on(link), order(link), List.of(part));
    }

    private RowCondition where(String setting) {
        return optional(setting + ".where", RowCondition::parse, RowCondition.ALWAYS);
    }

    private List<Match> on(String setting) {
        return required(setting + ".on", DocumentSyntax::matches, List.of());
    }

    private List<Sort> order(String setting) {
        return optional(setting + ".order", DocumentSyntax::order, List.of());
    }

    private <T> T required(String setting, Function<String, T> parse, T standIn) {
        unread.putIfAbsent(setting, "");
        return optional(setting, parse, standIn);
    }

    private <T> T optional(String setting, Function<String, T> parse, T otherwise) {
        String text = unread.remove(setting);
        try {
            return text == null ? otherwise : parse.apply(text);
        } catch (IllegalArgumentException e) {
            String message = Objects.requireNonNull(e.getMessage());
            problems.add(new ServerProblem(setting, "".equals(text) ? "It is required. " + message : message));
            return otherwise;
        }
    }
}
