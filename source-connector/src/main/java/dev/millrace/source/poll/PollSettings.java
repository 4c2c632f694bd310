package dev.millrace.source.poll;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.NO_DEFAULT_VALUE;

import dev.millrace.source.TableFilter;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.Terms;
import dev.millrace.source.mysql.connection.Endpoint;
import dev.millrace.source.mysql.table.Shaping;
import dev.millrace.source.poll.engine.Flavor;
import dev.millrace.source.poll.engine.Plan;
import dev.millrace.source.poll.engine.PullSettings;
import dev.millrace.source.poll.engine.Upstream;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.LambdaValidator;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The polling source's settings, parsed once. */
record PollSettings(
        Endpoint endpoint,
        Shaping shaping,
        TableFilter filter,
        List<String> trackingColumns,
        @Nullable UserStatement statement,
        PullSettings pull)
        implements Plan {
    static final String TRACKING_COLUMN = "tracking.column";

    static ConfigDef definition() {
        ConfigDef settings = EmitSettings.definePrefix(Endpoint.define(new ConfigDef()), "<prefix>.<db>.<table>");
        TableFilter.define(settings, "a statement is given");
        settings.define(
                TRACKING_COLUMN,
                ConfigDef.Type.LIST,
                NO_DEFAULT_VALUE,
                LambdaValidator.with(PollSettings::requireColumn, () -> "columns"),
                HIGH,
                "A column that rises when a row changes: a TIMESTAMP, DATETIME, DATE, integer or DECIMAL. Of several,"
                        + " each table takes the first that it has.");
        UserStatement.define(settings);
        Shaping.define(settings);
        return PullSettings.define(settings);
    }

    static PollSettings of(Map<String, String> given) {
        AbstractConfig config = new AbstractConfig(definition(), given, false);
        PullSettings pull = new PullSettings(config, given);
        UserStatement statement = UserStatement.from(config);
        return new PollSettings(
                Endpoint.from(config),
                Shaping.from(config, pull.topicPrefix()),
                TableFilter.from(config, statement == null),
                config.getList(TRACKING_COLUMN),
                statement,
                pull);
    }

    @Override
    public Flavor flavor() {
        return new Flavor(Terms.MYSQL, "mysql-polling-source", "table");
    }

    @Override
    public String selection() {
        return List.of(
                        filter.databases().each(),
                        filter.notDatabases().each(),
                        filter.tables().each(),
                        filter.notTables().each())
                + (statement == null ? "" : " " + statement.id());
    }

    @Override
    public boolean selects(String name) {
        return filter.test(Tables.idOf(name));
    }

    @Override
    public Upstream connect() {
        return new Tables(this);
    }

    private static void requireColumn(String setting, Object value) {
        if (!(value instanceof List<?> names) || names.stream().allMatch(""::equals)) {
            throw new ConfigException(setting, value, "Name a column, such as updated_at.");
        }
    }
}
