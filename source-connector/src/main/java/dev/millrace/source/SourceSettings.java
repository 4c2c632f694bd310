package dev.millrace.source;

import dev.millrace.source.binlog.merge.RereadRequest;
import dev.millrace.source.binlog.merge.RereadSettings;
import dev.millrace.source.binlog.stream.StreamSettings;
import dev.millrace.source.document.Definitions;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.mysql.connection.Endpoint;
import dev.millrace.source.mysql.table.Shaping;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.AbstractConfig;

/** The connector's settings, parsed once and sorted by who needs them. */
record SourceSettings(
        TableFilter filter,
        Definitions documents,
        boolean allowsUnindexedJoins,
        SnapshotMode snapshotMode,
        StreamSettings stream,
        RereadSettings rereads,
        EmitSettings emit,
        int inboxBytes,
        int batchRecords) {
    private static final long MAX_KEY_BYTES = 16 << 20;

    static SourceSettings of(Map<String, String> given) {
        AbstractConfig config = new AbstractConfig(SourceConfig.definition(), given, false);
        String prefix = config.getString(EmitSettings.TOPIC_PREFIX);
        Definitions documents = new Definitions(
                config.getList(Definitions.NAMES),
                config.getInt(Definitions.MAX_BYTES),
                Duration.ofMillis(config.getInt(Definitions.COLUMN_WAIT)),
                given);
        TableFilter filter = TableFilter.from(config, documents.all().isEmpty());
        SnapshotMode mode =
                SnapshotMode.valueOf(text(config, SourceConfig.SNAPSHOT_MODE).toUpperCase(Locale.ROOT));
        return new SourceSettings(
                filter,
                documents,
                config.getBoolean(Definitions.ALLOW_UNINDEXED),
                mode,
                new StreamSettings(
                        Endpoint.from(config),
                        Shaping.from(config, prefix),
                        filter,
                        documents.all(),
                        config.getLong(SourceConfig.REPLICA_ID),
                        Duration.ofMillis(config.getInt(SourceConfig.READ_TIMEOUT)),
                        text(config, SourceConfig.GAP_MODE).equalsIgnoreCase("fail"),
                        config.getBoolean(SourceConfig.REREAD_AFTER_FAILOVER)),
                new RereadSettings(
                        mode != SnapshotMode.NO_DATA,
                        config.getInt(SourceConfig.CHUNK_ROWS),
                        config.getInt(SourceConfig.ROWS_PER_SECOND),
                        config.getLong(SourceConfig.REREAD_REST),
                        MAX_KEY_BYTES,
                        RereadRequest.of(
                                text(config, SourceConfig.REREAD_TABLES),
                                text(config, SourceConfig.REREAD_KEYS),
                                text(config, SourceConfig.REREAD_ID))),
                EmitSettings.from(config, given),
                EmitSettings.inboxBytes(config),
                config.getInt(SourceConfig.BATCH_RECORDS));
    }

    private static String text(AbstractConfig config, String name) {
        return Objects.requireNonNullElse(config.getString(name), "");
    }
}
