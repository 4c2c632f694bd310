package dev.millrace.sink.api;

import dev.millrace.sink.CommitMetadata;
import dev.millrace.sink.ElasticsearchSinkConnector;
import dev.millrace.sink.route.TargetSettings;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.sink.SinkConnector;

/** The sink's class, settings and commit metadata, as far as the command needs them. */
public final class SinkContract {
    public static final Class<? extends SinkConnector> CONNECTOR = ElasticsearchSinkConnector.class;
    public static final String REBUILD_INDEX = TargetSettings.REBUILD_INDEX;
    public static final String REBUILD_INTO = TargetSettings.REBUILD_INTO;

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

    /** The problem that a task has reported with this commit, or an empty string. */
    public static String problemOf(OffsetAndMetadata commit) {
        return CommitMetadata.of(commit).problem();
    }
}
