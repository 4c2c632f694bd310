package dev.millrace.source.document;

import dev.millrace.source.document.DocumentPart.Role;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.RowCondition;
import dev.millrace.source.mysql.table.JoinQuery.Match;
import dev.millrace.source.mysql.table.JoinQuery.Sort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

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
    private final List<DocumentDefinition> all = new ArrayList<>();
    private final List<ServerProblem> problems = new ArrayList<>();

    public DocumentSettings(List<String> names, int maxBytes, Duration columnWait, Map<String, String> settings) {
        settings.forEach((name, value) -> {
            if (name.startsWith(NAMES + '.') && value != null && !value.isBlank()) {
                unread.put(name, value.strip());
            }
        });
        for (String name :
                names.stream().filter(name -> !name.isBlank()).distinct().toList()) {
            if (name.matches("[\\w-]{1,100}")) {
                all.add(new DocumentDefinition(
                        name, root(NAMES + '.' + name).withDescendants().toList(), maxBytes, columnWait));
            } else {
                problems.add(
                        new ServerProblem(NAMES, "'" + name + "' must be 1 to 100 ASCII letters, digits, '_' or '-'."));
            }
        }
        unread.keySet()
                .forEach(name -> problems.add(new ServerProblem(
                        name,
                        "No document has this setting. List the document in " + NAMES
                                + ". After its name come table, columns,"
                                + " where, or embed.<field> and one of those, on, order, values or through.")));
    }

    public static void define(ConfigDef settings) {
        settings.define(
                        NAMES,
                        ConfigDef.Type.LIST,
                        "",
                        Importance.MEDIUM,
                        "The names of [joined documents](../joins.md), each declared under `documents.<name>`.")
                .define(
                        MAX_BYTES,
                        ConfigDef.Type.INT,
                        16 << 20,
                        ConfigDef.Range.between(1, 1 << 30),
                        Importance.LOW,
                        "A joined document larger than this stops the task.")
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
                        "Whether to accept a join on columns without an index, where each change scans a table.");
    }

    /** The definitions are valid only if there are no problems. */
    public List<DocumentDefinition> all() {
        return List.copyOf(all);
    }

    public List<ServerProblem> problems() {
        return List.copyOf(problems);
    }

    private DocumentPart root(String setting) {
        TableId table = required(setting + ".table", DocumentSyntax::table, NO_TABLE);
        List<String> columns = optional(setting + ".columns", DocumentSyntax::columns, List.of());
        return new DocumentPart(
                setting, Role.ROWS, "", table, columns, where(setting), List.of(), List.of(), embeds(setting, 1));
    }

    private List<DocumentPart> embeds(String parent, int depth) {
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

    private DocumentPart embed(String setting, String field, int depth) {
        List<String> values = optional(setting + ".values", DocumentSyntax::oneColumn, List.of());
        DocumentPart part = new DocumentPart(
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
        return new DocumentPart(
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
