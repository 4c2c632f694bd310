package dev.millrace.cli.pipeline;

import dev.millrace.elasticsearch.source.ElasticsearchSourceConnector;
import dev.millrace.sink.api.SinkContract;
import dev.millrace.source.MySqlSourceConnector;
import dev.millrace.source.poll.MySqlPollingSourceConnector;
import java.util.Arrays;
import org.apache.kafka.connect.connector.Connector;

/** Which of our connectors some settings are for. */
public enum ConnectorKind {
    BINLOG_SOURCE(MySqlSourceConnector.class),
    POLLING_SOURCE(MySqlPollingSourceConnector.class),
    SEARCH_SOURCE(ElasticsearchSourceConnector.class),
    SINK(SinkContract.CONNECTOR),
    /** Somebody else's connector. */
    OTHER(Connector.class);

    private final Class<? extends Connector> type;

    ConnectorKind(Class<? extends Connector> type) {
        this.type = type;
    }

    /** Connect also takes a class's simple name, with or without "Connector". */
    static ConnectorKind of(String name) {
        return Arrays.stream(values())
                .filter(kind -> name.equals(kind.type.getName())
                        || name.equals(kind.type.getSimpleName())
                        || (name + "Connector").equals(kind.type.getSimpleName()))
                .findFirst()
                .orElse(OTHER);
    }

    public boolean isSource() {
        return this != SINK && this != OTHER;
    }
}
