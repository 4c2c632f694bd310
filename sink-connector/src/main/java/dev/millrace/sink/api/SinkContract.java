package dev.millrace.sink.api;

import dev.millrace.sink.CommitMetadata;
import dev.millrace.sink.ElasticsearchSinkConnector;
import dev.millrace.sink.WorkerAddress;
import dev.millrace.sink.route.TargetSettings;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.sink.SinkConnector;

/** The sink's class, settings and commit metadata, as far as the command needs them. */
public final class SinkContract {
    public static final String DEAD_LETTER_TOPIC = "errors.deadletterqueue.topic.name";

    public static final Class<? extends SinkConnector> CONNECTOR = ElasticsearchSinkConnector.class;
    public static final String REBUILD_INDEX = TargetSettings.REBUILD_INDEX;
    public static final String REBUILD_INTO = TargetSettings.REBUILD_INTO;

    /** The setting in which the sink's tasks show the address of their worker's Kafka cluster. */
    public static final String KAFKA_ADDRESS = WorkerAddress.SETTING;

    /**
     * What a task has said of one partition with its last commit.
     *
     * @param finished every record below this offset is in the index or passed over, and its sweep has ended
     * @param answered the index has taken or rejected every record below this offset
     * @param problem what keeps the index from being right, with the remedy, or ""
     */
    public record Commit(long finished, long answered, String problem) {}

    private SinkContract() {}

    public static SinkConnector newConnector() {
        return new ElasticsearchSinkConnector();
    }

    /** The names of the settings that the targets listed in {@code given} may have. */
    public static Set<String> targetSettingNames(Map<String, String> given) {
        return TargetSettings.defineNamed(new ConfigDef(), given).names();
    }

    /** Whether a setting has a say in what the sink's documents and indices are. */
    public static boolean shapesIndices(String setting) {
        return setting.matches("(targets|transforms|predicates)(\\..*)?")
                || TargetSettings.define(new ConfigDef()).names().contains(setting);
    }

    public static Commit parse(OffsetAndMetadata commit) {
        CommitMetadata metadata = CommitMetadata.of(commit);
        // A task that takes over in the middle of a pass reads again what its predecessor has finished.
        return new Commit(
                metadata.accounted(), Math.max(metadata.accounted(), metadata.answered()), metadata.problem());
    }
}
