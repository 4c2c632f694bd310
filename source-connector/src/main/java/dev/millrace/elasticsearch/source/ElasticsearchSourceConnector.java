package dev.millrace.elasticsearch.source;

import dev.millrace.source.poll.engine.Plan;
import dev.millrace.source.poll.engine.PullConnector;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Sends the documents of Elasticsearch or OpenSearch indices to Kafka whenever they change. */
public final class ElasticsearchSourceConnector extends PullConnector {
    @Override
    public ConfigDef config() {
        return SearchSettings.definition();
    }

    @Override
    public Config validate(Map<String, String> given) {
        return SearchChecks.of(given);
    }

    @Override
    public Class<? extends Task> taskClass() {
        return ElasticsearchSourceTask.class;
    }

    @Override
    protected Plan plan(Map<String, String> given) {
        return SearchSettings.of(given);
    }
}
