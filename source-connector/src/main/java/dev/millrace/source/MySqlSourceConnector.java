package dev.millrace.source;

import dev.millrace.core.MillraceVersion;
import dev.millrace.source.binlog.merge.BinlogOffsets;
import dev.millrace.source.emit.EmitSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;

/**
 * Sends the rows of MySQL or MariaDB tables, and every change to them, to Kafka. It has one task, as a binlog has one
 * order.
 */
public final class MySqlSourceConnector extends SourceConnector {
    private Map<String, String> settings = Map.of();

    @Override
    public String version() {
        return MillraceVersion.CURRENT;
    }

    @Override
    public ConfigDef config() {
        return BinlogSourceConfig.definition();
    }

    @Override
    public Config validate(Map<String, String> given) {
        return SourceValidation.of(
                config(), given, wellFormed -> BinlogPreflight.ofNewSettings(BinlogSourceSettings.of(wellFormed)));
    }

    @Override
    public void start(Map<String, String> given) {
        settings = new HashMap<>(given);
    }

    @Override
    public Class<? extends Task> taskClass() {
        return MySqlSourceTask.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int maxTasks) {
        return List.of(settings);
    }

    @Override
    public void stop() {}

    @Override
    public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> given) {
        return ExactlyOnceSupport.SUPPORTED;
    }

    @Override
    public boolean alterOffsets(Map<String, String> given, Map<Map<String, ?>, Map<String, ?>> offsets) {
        String prefix = given.getOrDefault(EmitSettings.TOPIC_PREFIX, "").strip();
        offsets.forEach((partition, offset) -> {
            if (offset != null) {
                if (!BinlogOffsets.partition(prefix).equals(partition)) {
                    throw new ConnectException("The partition must be {\"server\": \"" + prefix + "\"}.");
                }
                BinlogOffsets.parse(offset);
            }
        });
        return true;
    }
}
