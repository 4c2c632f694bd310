package dev.millrace.sink;

import dev.millrace.core.MillraceVersion;
import dev.millrace.elasticsearch.ConnectionCheck;
import dev.millrace.elasticsearch.SearchClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;

/** Keeps indices of Elasticsearch or OpenSearch in step with topics of changes. */
public final class ElasticsearchSinkConnector extends SinkConnector {
    private Map<String, String> settings = Map.of();

    @Override
    public String version() {
        return MillraceVersion.CURRENT;
    }

    @Override
    public ConfigDef config() {
        return SinkSettings.definition();
    }

    @Override
    public Config validate(Map<String, String> given) {
        SinkSettings parsed = SinkSettings.parseDeployed(given);
        parsed.connection().ifPresent(connection -> {
            try (SearchClient client = ConnectionCheck.impatientClient(connection)) {
                ConnectionCheck.passes(client, connection, parsed.problems());
            }
        });
        return parsed.problems().toConfig();
    }

    /** Starting does not contact the cluster, since a worker that restarts during an outage must wait it out. */
    @Override
    public void start(Map<String, String> given) {
        SinkSettings.parseDeployed(given).problems().throwIfAny();
        settings = new HashMap<>(given);
    }

    @Override
    public Class<? extends Task> taskClass() {
        return ElasticsearchSinkTask.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int maxTasks) {
        return IntStream.range(0, maxTasks).mapToObj(this::taskConfig).toList();
    }

    @Override
    public void stop() {
        // Only the tasks hold anything.
    }

    private Map<String, String> taskConfig(int task) {
        Map<String, String> config = new HashMap<>(settings);
        config.put(SinkSettings.TASK, Integer.toString(task));
        WorkerAddress.of(context()).ifPresent(address -> config.put(WorkerAddress.SETTING, address));
        return config;
    }
}
