package dev.millrace.source.poll;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.NO_DEFAULT_VALUE;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.PatternList;
import dev.millrace.core.SettingException;
import dev.millrace.source.TableFilter;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.SourceTerms;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.SqlToken.Kind;
import dev.millrace.source.mysql.table.ColumnSettings;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.poll.engine.PolledServer;
import dev.millrace.source.poll.engine.PollingSettings;
import dev.millrace.source.poll.engine.PollingSource;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.LambdaValidator;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The polling source's settings, parsed once. */
record MySqlPollSettings(
        MySqlEndpoint endpoint,
        ColumnSettings shaping,
        TableFilter filter,
        List<String> trackingColumns,
        @Nullable UserStatement statement,
        PollingSettings polling)
        implements PollingSource {
    static final String TRACKING_COLUMN = "tracking.column";

    static ConfigDef definition() {
        ConfigDef settings = EmitSettings.definePrefix(MySqlEndpoint.define(new ConfigDef()), "<prefix>.<db>.<table>");
        TableFilter.define(settings, "a statement is given");
        settings.define(
                TRACKING_COLUMN,
                ConfigDef.Type.LIST,
                NO_DEFAULT_VALUE,
                LambdaValidator.with(MySqlPollSettings::requireColumn, () -> "columns"),
                HIGH,
                "A column that rises when a row changes: a TIMESTAMP, DATETIME, DATE, integer or DECIMAL. Of several,"
                        + " each table takes the first that it has.");
        UserStatement.define(settings);
        ColumnSettings.define(settings);
        return PollingSettings.define(settings);
    }

    static MySqlPollSettings of(Map<String, String> given) {
        ParsedSettings config = new ParsedSettings(definition(), given).throwIfAny();
        // Each task has runs of its own, and a sink keeps one mark of the latest run for all tables of a shared topic.
        if (!config.text(ColumnSettings.SHARED_TOPIC).isEmpty()
                && !config.raw("tasks.max").matches("1?")) {
            throw new SettingException(
                    ColumnSettings.SHARED_TOPIC, "Only one task can write a shared topic. Set tasks.max to 1.");
        }
        PollingSettings polling = new PollingSettings(config, given);
        UserStatement statement = UserStatement.from(config);
        return new MySqlPollSettings(
                MySqlEndpoint.from(config),
                ColumnSettings.from(config, polling.topicPrefix()),
                TableFilter.from(config, statement == null),
                config.getList(TRACKING_COLUMN),
                statement,
                polling);
    }

    @Override
    public Kind kind() {
        return new Kind(SourceTerms.MYSQL, "mysql-polling-source", "table");
    }

    @Override
    public String selection() {
        List<PatternList> lists =
                List.of(filter.databases(), filter.notDatabases(), filter.tables(), filter.notTables());
        return lists.stream().map(PatternList::each).toList() + (statement == null ? "" : " " + statement.id());
    }

    @Override
    public boolean selects(String name) {
        return filter.test(PolledMySql.idOf(name));
    }

    @Override
    public PolledServer connect() {
        return new PolledMySql(this);
    }

    private static void requireColumn(String setting, Object value) {
        if (!(value instanceof List<?> names) || names.stream().allMatch(""::equals)) {
            throw new ConfigException(setting, value, "Name a column, such as updated_at.");
        }
    }

    boolean isStatement(TableId name) {
        return statement != null && statement.id().equals(name);
    }

    /** The views that the settings name, each as the statement that reads it. */
    List<UserStatement> views(ReadSession session) throws SQLException {
        return filter.tables().isEmpty()
                ? List.of()
                : session.catalog().views(session.connection()).stream()
                        .filter(filter::takesView)
                        .map(view -> UserStatement.ofView(view, shaping))
                        .toList();
    }

    /** The views, and then the user's own statement. */
    List<UserStatement> statements(ReadSession session) throws SQLException {
        return Stream.concat(views(session).stream(), Stream.ofNullable(statement))
                .toList();
    }

    ReadSession newSession() {
        return new ReadSession(endpoint, shaping, false);
    }
}
