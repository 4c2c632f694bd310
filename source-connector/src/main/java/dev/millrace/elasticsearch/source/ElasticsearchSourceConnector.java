package dev.millrace.elasticsearch.source;

import dev.millrace.source.poll.engine.PollingConnector;
import dev.millrace.source.poll.engine.PollingSource;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Sends the documents of Elasticsearch or OpenSearch indices to Kafka whenever they change. */
public final class ElasticsearchSourceConnector extends PollingConnector {
    @Override
    public ConfigDef config() {
        return SearchSourceSettings.definition();
    }

    @Override
    public Config validate(Map<String, String> given) {
        return SearchSourceChecks.of(given);
    }

    @Override
    public Class<? extends Task> taskClass() {
        return ElasticsearchSourceTask.class;
    }

    @Override
    protected PollingSource parse(Map<String, String> given) {
        return SearchSourceSettings.of(given);
    }
}
