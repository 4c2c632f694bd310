package dev.millrace.source;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.PatternList;
import dev.millrace.source.binlog.merge.RereadRequest;
import dev.millrace.source.binlog.merge.RereadSettings;
import dev.millrace.source.binlog.stream.StreamSettings;
import dev.millrace.source.document.DocumentCatalog;
import dev.millrace.source.document.DocumentSettings;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.PassPacer;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.table.ColumnSettings;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** The connector's settings, parsed once and sorted by who needs them. */
public record BinlogSourceSettings(
        TableFilter filter,
        DocumentSettings documents,
        boolean allowsUnindexedJoins,
        SnapshotMode snapshotMode,
        StreamSettings stream,
        RereadSettings rereads,
        EmitSettings emit,
        int passLagMillis,
        int readThreads,
        int selectRows,
        int inboxBytes,
        int batchRecords) {
    private static final long MAX_KEY_BYTES = 16 << 20;

    /** The values of {@code snapshot.mode} have Debezium's names. */
    enum SnapshotMode {
        INITIAL,
        NO_DATA,
        INITIAL_ONLY
    }

    public static BinlogSourceSettings of(Map<String, String> given) {
        ParsedSettings config = new ParsedSettings(BinlogSourceConfig.definition(), given).throwIfAny();
        String prefix = config.getString(EmitSettings.TOPIC_PREFIX);
        DocumentSettings documents = new DocumentSettings(
                config.getList(DocumentSettings.NAMES),
                config.getInt(DocumentSettings.MAX_BYTES),
                Duration.ofMillis(config.getInt(DocumentSettings.COLUMN_WAIT)),
                given);
        TableFilter filter = TableFilter.from(config, documents.all().isEmpty());
        SnapshotMode mode = config.choice(BinlogSourceConfig.SNAPSHOT_MODE, SnapshotMode.class);
        DocumentCatalog catalog = documents.newCatalog();
        boolean stopsAtGaps = config.text(BinlogSourceConfig.GAP_MODE).equalsIgnoreCase("fail");
        StreamSettings stream = new StreamSettings(
                MySqlEndpoint.from(config),
                ColumnSettings.from(config, prefix).needingKeysOf(filter.or(Predicate.not(catalog::onlySelectsFrom))),
                filter,
                catalog,
                config.getLong(BinlogSourceConfig.REPLICA_ID),
                Duration.ofMillis(config.getInt(BinlogSourceConfig.READ_TIMEOUT)),
                stopsAtGaps,
                config.getBoolean(BinlogSourceConfig.REREAD_AFTER_FAILOVER),
                Objects.requireNonNullElse(config.getBoolean(BinlogSourceConfig.SKIP_UNCHANGED), !stopsAtGaps),
                PatternList.of(config.text(BinlogSourceConfig.IGNORED_STATEMENTS)));
        int threads = config.getInt(BinlogSourceConfig.THREADS);
        int selectRows = config.getInt(BinlogSourceConfig.CHUNK_ROWS);
        RereadSettings rereads = new RereadSettings(
                mode != SnapshotMode.NO_DATA,
                threads * selectRows,
                config.getInt(BinlogSourceConfig.ROWS_PER_SECOND),
                config.getLong(BinlogSourceConfig.REREAD_REST),
                MAX_KEY_BYTES,
                RereadRequest.of(
                        config.text(BinlogSourceConfig.REREAD_TABLES),
                        config.text(BinlogSourceConfig.REREAD_KEYS),
                        config.text(BinlogSourceConfig.REREAD_ID)));
        boolean allowsUnindexed = config.getBoolean(DocumentSettings.ALLOW_UNINDEXED);
        EmitSettings emit = EmitSettings.from(config, given);
        int inboxBytes = EmitSettings.inboxBytes(config);
        int batchRecords = config.getInt(BinlogSourceConfig.BATCH_RECORDS);
        return new BinlogSourceSettings(
                filter,
                documents,
                allowsUnindexed,
                mode,
                stream,
                rereads,
                emit,
                config.getInt(PassPacer.MAX_LAG),
                threads,
                selectRows,
                inboxBytes,
                batchRecords);
    }
}
