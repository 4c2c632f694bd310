package dev.millrace.source.poll;

import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.core.Json;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SettingException;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.NamedQuery;
import dev.millrace.source.mysql.table.ColumnSettings;
import dev.millrace.source.mysql.table.FromClause;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** A query that is polled as if it were a table: the setting {@code statement}, or all of a view. */
record UserStatement(TableId id, NamedQuery query, List<String> keyColumns, JsonNode given, boolean isView) {
    static final String SQL = "statement";
    static final String NAME = "statement.name";
    static final String KEY = "statement.key.columns";

    private static final String PARAMETERS = "statement.parameters";
    private static final String LAST_VALUE = "sql_last_value";

    static void define(ConfigDef settings) {
        settings.define(
                        SQL,
                        ConfigDef.Type.STRING,
                        "",
                        MEDIUM,
                        "A SELECT to poll. It may use `:" + LAST_VALUE + "` and other named parameters.")
                .define(
                        NAME,
                        ConfigDef.Type.STRING,
                        "",
                        MEDIUM,
                        "The `db.table` that its result goes by in topics and patterns. It runs in that database.")
                .define(KEY, ConfigDef.Type.LIST, "", MEDIUM, "The columns of its result that identify a row.")
                .define(
                        PARAMETERS,
                        ConfigDef.Type.STRING,
                        "",
                        MEDIUM,
                        "Its parameters as a JSON object, such as `{\"region\": \"eu\"}`.");
    }

    static @Nullable UserStatement from(ParsedSettings config) {
        String sql = config.text(SQL);
        if (sql.isEmpty()) {
            return null;
        }
        String[] name = config.text(NAME).split("\\s*\\.\\s*", 2);
        if (name.length < 2 || name[0].isEmpty() || name[1].isEmpty()) {
            throw new SettingException(
                    NAME, "Give the statement's database and a name for its result, as in shop.order_view.");
        }
        List<String> key = Objects.requireNonNullElse(config.getList(KEY), List.<String>of()).stream()
                .filter(column -> !column.isEmpty())
                .distinct()
                .toList();
        if (key.isEmpty()) {
            throw new SettingException(KEY, "Name the columns of the statement's result that identify a row.");
        }
        UserStatement statement = new UserStatement(
                new TableId(name[0], name[1]), query(sql), key, parameters(config.text(PARAMETERS)), false);
        for (String parameter : statement.query.names()) {
            if (!parameter.equalsIgnoreCase(LAST_VALUE) && !statement.given.has(parameter)) {
                throw new SettingException(PARAMETERS, "The statement uses :" + parameter + ". Give it a value here.");
            }
        }
        return statement;
    }

    static UserStatement ofView(TableId view, ColumnSettings settings) {
        NamedQuery all = NamedQuery.parse("SELECT * FROM " + view.quoted());
        return new UserStatement(view, all, settings.keyColumns(view), MissingNode.getInstance(), true);
    }

    String keySetting() {
        return isView ? ColumnSettings.KEY_COLUMNS : KEY;
    }

    /** How a message begins that is about this query. */
    String subject() {
        return isView ? "The view " + id : "The statement";
    }

    FromClause rowset(Object lastValue) {
        return FromClause.ofQuery(query.sql(), values(lastValue));
    }

    boolean cutsGroups() {
        return query.cutsGroupsBy(LAST_VALUE);
    }

    List<@Nullable Object> values(Object lastValue) {
        List<@Nullable Object> values = new ArrayList<>();
        query.names()
                .forEach(name -> values.add(name.equalsIgnoreCase(LAST_VALUE) ? lastValue : value(given.path(name))));
        return values;
    }

    private static @Nullable Object value(JsonNode json) {
        return json.isNumber()
                ? json.decimalValue()
                : json.isBoolean() ? (Object) json.booleanValue() : json.textValue();
    }

    private static NamedQuery query(String sql) {
        try {
            return NamedQuery.parse(sql);
        } catch (IllegalArgumentException e) {
            throw new SettingException(SQL, String.valueOf(e.getMessage()));
        }
    }

    private static JsonNode parameters(String text) {
        String wanted = "Give a JSON object of strings, numbers, booleans or nulls, as in {\"region\": \"eu\"}.";
        try {
            JsonNode json = Json.STRICT.readTree(text.isEmpty() ? "{}" : text);
            if (!json.isObject() || !json.valueStream().allMatch(JsonNode::isValueNode)) {
                throw new SettingException(PARAMETERS, wanted);
            }
            return json;
        } catch (JsonProcessingException e) {
            throw new SettingException(PARAMETERS, wanted);
        }
    }
}
