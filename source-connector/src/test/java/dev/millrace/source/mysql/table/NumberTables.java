package dev.millrace.source.mysql.table;

import dev.millrace.core.ParsedSettings;
import dev.millrace.source.mysql.column.ColumnDeclaration;
import dev.millrace.source.mysql.column.ColumnTypes;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableId;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;

/** Tables of INT columns, for tests that have no server. */
public final class NumberTables {
    private NumberTables() {}

    /** The first column is the primary key. */
    public static CapturedTable of(TableId id, String... names) {
        ConfigDef settings = new ConfigDef();
        ColumnSettings.define(settings);
        ColumnSettings shaping = ColumnSettings.from(new ParsedSettings(settings, Map.of()).throwIfAny(), "p");
        ColumnTypes types = new ColumnTypes(shaping.rendering(), new ServerInfo(false, 80400, "", false, false, true));
        List<Column> columns = new ArrayList<>();
        try {
            for (String name : names) {
                ColumnDeclaration declaration =
                        new ColumnDeclaration(name, "int", "int", "binary", 0, 10, 0, "", false);
                columns.add(new Column(
                        columns.size(), declaration, "", false, types.of(null, id, declaration), name, true));
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        TableIndex primary =
                new TableIndex(TableIndex.PRIMARY, List.of(new TableIndex.Part(columns.get(0), false)), true);
        return new CapturedTable(new TableSchema(id, columns, List.of(primary)), shaping);
    }
}
