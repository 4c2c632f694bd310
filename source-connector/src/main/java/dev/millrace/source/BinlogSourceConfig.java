package dev.millrace.source;

import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Range.between;

import dev.millrace.core.SettingParsers;
import dev.millrace.source.binlog.merge.RereadRequest;
import dev.millrace.source.document.DocumentSettings;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.PassPacer;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.table.ColumnSettings;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.CaseInsensitiveValidString;
import org.apache.kafka.common.config.ConfigDef.LambdaValidator;
import org.apache.kafka.common.config.ConfigDef.Validator;

/** The names, defaults and meanings of the source's settings. */
final class BinlogSourceConfig {
    static final String SNAPSHOT_MODE = "snapshot.mode";
    static final String CHUNK_ROWS = "incremental.snapshot.chunk.size";
    static final String THREADS = "snapshot.max.threads";
    static final String ROWS_PER_SECOND = "snapshot.max.rows.per.second";
    static final String REREAD_TABLES = "reread.tables";
    static final String REREAD_KEYS = "reread.keys";
    static final String REREAD_ID = "reread.id";
    static final String REREAD_REST = "reread.min.interval.ms";
    static final String REREAD_AFTER_FAILOVER = "reread.after.failover";
    static final String GAP_MODE = "event.gap.handling.mode";
    static final String SKIP_UNCHANGED = "skip.messages.without.change";
    static final String IGNORED_STATEMENTS = "statement.ignore.tables";
    static final String REPLICA_ID = "database.server.id";
    static final String READ_TIMEOUT = "binlog.read.timeout.ms";
    static final String BATCH_RECORDS = "max.batch.size";

    private static final Validator KEYS = SettingParsers.validator(keys -> RereadRequest.of("", keys, ""));

    private static final Validator NO_ID_OR_LEGAL = LambdaValidator.with(
            (setting, value) -> {
                if (value != null) {
                    between(1, 0xFFFF_FFFFL).ensureValid(setting, value);
                }
            },
            () -> "1 to 4294967295");

    private BinlogSourceConfig() {}

    static ConfigDef definition() {
        ConfigDef settings = MySqlEndpoint.define(new ConfigDef());
        EmitSettings.definePrefix(settings, "<prefix>.<db>.<table>");
        TableFilter.define(settings, "there are joined documents");
        ColumnSettings.define(settings);
        DocumentSettings.define(settings);
        defineRereads(settings);
        defineStream(settings);
        return settings;
    }

    private static void defineRereads(ConfigDef settings) {
        settings.define(
                        SNAPSHOT_MODE,
                        ConfigDef.Type.STRING,
                        "initial",
                        CaseInsensitiveValidString.in("initial", "no_data", "initial_only"),
                        MEDIUM,
                        "`initial` loads each table's rows and follows changes; `no_data` skips that first load;"
                                + " `initial_only` stops following once all is loaded.")
                .define(
                        CHUNK_ROWS,
                        ConfigDef.Type.INT,
                        16_384,
                        between(1, 1_000_000),
                        LOW,
                        "The most rows in one SELECT of a load or a pass. It also ends at about 4 MB.")
                .define(
                        THREADS,
                        ConfigDef.Type.INT,
                        3,
                        between(1, 64),
                        MEDIUM,
                        "The most SELECTs of a load or a pass that run at once, each on its own connection. More than"
                                + " one run only while the task waits for MySQL.")
                .define(
                        ROWS_PER_SECOND,
                        ConfigDef.Type.INT,
                        0,
                        atLeast(0),
                        MEDIUM,
                        "Throttles loads and passes, over all tables together. 0 means no limit.");
        PassPacer.define(settings);
        TableFilter.definePatterns(
                settings, REREAD_TABLES, "Regular expressions over `db.table` for tables to read again, once.");
        settings.define(
                        REREAD_KEYS,
                        ConfigDef.Type.STRING,
                        "",
                        KEYS,
                        MEDIUM,
                        "Rows to read again, once: a JSON object with a list of keys under each `db.table`.")
                .define(
                        REREAD_ID,
                        ConfigDef.Type.STRING,
                        "",
                        MEDIUM,
                        "Any text. Change it to ask for the same re-read again.")
                .define(
                        REREAD_REST,
                        ConfigDef.Type.LONG,
                        10_000,
                        atLeast(0),
                        LOW,
                        "The least rest between two passes over a table that ordinary traffic causes. The rest is"
                                + " also at least as long as the last such pass took.")
                .define(
                        REREAD_AFTER_FAILOVER,
                        ConfigDef.Type.BOOLEAN,
                        true,
                        LOW,
                        "Whether to read all tables again when a task starts on another server than its offset's."
                                + " Turn it off only if a failover never loses a transaction.")
                .define(
                        GAP_MODE,
                        ConfigDef.Type.STRING,
                        "reread",
                        CaseInsensitiveValidString.in("reread", "fail"),
                        MEDIUM,
                        "Where the binlog cannot give a record for each change, `reread` sends the rows as they are"
                                + " now, and `fail` stops the task.")
                .define(
                        SKIP_UNCHANGED,
                        ConfigDef.Type.BOOLEAN,
                        null,
                        LOW,
                        "Whether an update that changes no sent column gives no record. By default it gives none,"
                                + " unless `event.gap.handling.mode` is `fail`.");
        TableFilter.definePatterns(
                settings,
                IGNORED_STATEMENTS,
                "Regular expressions over `db.table` for other tables, such as a heartbeat's, whose"
                        + " [statement-format writes](../mysql.md#statement-format-writes) never change a captured table.");
    }

    private static void defineStream(ConfigDef settings) {
        EmitSettings.define(settings)
                .define(
                        REPLICA_ID,
                        ConfigDef.Type.LONG,
                        null,
                        NO_ID_OR_LEGAL,
                        LOW,
                        "The server id to read the binlog under. By default, a random one for each connection.")
                .define(
                        READ_TIMEOUT,
                        ConfigDef.Type.INT,
                        20_000,
                        atLeast(2_000),
                        LOW,
                        "After this much silence, the binlog connection counts as lost and is opened again.")
                .define(
                        BATCH_RECORDS,
                        ConfigDef.Type.INT,
                        4_096,
                        atLeast(1),
                        LOW,
                        "A task takes no further chunk or batch of events while this many records wait for Connect.");
    }
}
