package dev.millrace.source.poll;

import dev.millrace.source.Validation;
import dev.millrace.source.poll.engine.Plan;
import dev.millrace.source.poll.engine.PullConnector;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Sends the rows of MySQL or MariaDB tables, or of a query, to Kafka whenever they change. It needs only SELECT. */
public final class MySqlPollingSourceConnector extends PullConnector {
    @Override
    public ConfigDef config() {
        return PollSettings.definition();
    }

    @Override
    public Config validate(Map<String, String> given) {
        return Validation.of(config(), given, PollChecks::problems);
    }

    @Override
    public Class<? extends Task> taskClass() {
        return MySqlPollingSourceTask.class;
    }

    @Override
    protected Plan plan(Map<String, String> given) {
        return PollSettings.of(given);
    }
}
