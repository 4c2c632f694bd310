package dev.millrace.source.poll;

import dev.millrace.source.SourceValidation;
import dev.millrace.source.poll.engine.PollingConnector;
import dev.millrace.source.poll.engine.PollingSource;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Sends the rows of MySQL or MariaDB tables, or of a query, to Kafka whenever they change. It needs only SELECT. */
public final class MySqlPollingSourceConnector extends PollingConnector {
    @Override
    public ConfigDef config() {
        return MySqlPollSettings.definition();
    }

    @Override
    public Config validate(Map<String, String> given) {
        return SourceValidation.of(config(), given, MySqlPollChecks::problems);
    }

    @Override
    public Class<? extends Task> taskClass() {
        return MySqlPollingSourceTask.class;
    }

    @Override
    protected PollingSource parse(Map<String, String> given) {
        return MySqlPollSettings.of(given);
    }
}
