package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.ColumnClause.Action;
import dev.millrace.source.mysql.sql.LoggedStatement.Ddl;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Reads an ALTER TABLE from the table's name on. A clause is harmless only if it is listed here as such. */
final class AlterTableParser {
    /** Options of the form {@code name [=] value} that are about storage, or about rows and columns yet to come. */
    private static final Set<String> HARMLESS_OPTIONS = Set.of(
            "ALGORITHM",
            "LOCK",
            "COMMENT",
            "AUTO_INCREMENT",
            "ROW_FORMAT",
            "KEY_BLOCK_SIZE",
            "COMPRESSION",
            "ENCRYPTION",
            "ENCRYPTED",
            "PAGE_COMPRESSED",
            "PAGE_COMPRESSION_LEVEL",
            "TABLESPACE",
            "STATS_AUTO_RECALC",
            "STATS_PERSISTENT",
            "STATS_SAMPLE_PAGES",
            "AVG_ROW_LENGTH",
            "MAX_ROWS",
            "MIN_ROWS",
            "PACK_KEYS",
            "CHECKSUM",
            "DELAY_KEY_WRITE",
            "AUTOEXTEND_SIZE");

    private final TokenCursor sql;
    private final List<TableId> tables = new ArrayList<>();
    private final List<ColumnClause> columns = new ArrayList<>();
    private final Set<String> givenDefaults = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    AlterTableParser(TokenCursor sql) {
        this.sql = sql;
    }

    Ddl read() {
        tables.add(sql.table());
        sql.skipLockWait();
        boolean harmless = true;
        while (!sql.atEnd()) {
            if (!sql.accept(",") && !clause()) {
                harmless = false;
                collectTables();
            }
        }
        // ADD c INT, ALTER c SET DEFAULT 1 fills the new column.
        if (!harmless || columns.stream().anyMatch(column -> column.adds() && givenDefaults.contains(column.name()))) {
            return new Ddl(tables, DdlEffect.ANY);
        }
        return new Ddl(tables, columns.isEmpty() ? DdlEffect.NONE : DdlEffect.ALTERS_COLUMNS, columns);
    }

    /** Steps over a harmless clause, or stops somewhere within one that is not. */
    private boolean clause() {
        if (sql.accept("CONVERT", "TABLE")) {
            tables.add(sql.table());
            return false;
        }
        String verb = sql.skip();
        return switch (verb) {
            case "ADD" -> add();
            case "DROP" -> drop();
            case "ALTER" -> alter();
            case "MODIFY", "CHANGE" -> modify(verb.equals("CHANGE"));
            case "RENAME" -> rename();
            case "FORCE" -> true;
            case "DEFAULT" -> sql.atAny("CHARSET", "CHARACTER", "COLLATE");
            case "CHARACTER" -> sql.accept("SET") && tableCharset();
            case "CHARSET", "COLLATE" -> tableCharset();
            case "ENABLE", "DISABLE" -> sql.accept("KEYS");
            case "WITH", "WITHOUT" -> sql.accept("VALIDATION");
            case "ENGINE" -> sql.accept("=", "INNODB") || sql.accept("INNODB"); // Other engines may keep no rows.
            case "REMOVE" -> sql.accept("PARTITIONING");
            case "TRUNCATE", "REORGANIZE", "REPAIR", "DISCARD", "IMPORT" -> losesPartitions();
            case "ANALYZE", "CHECK", "OPTIMIZE", "REBUILD", "COALESCE" -> partitionUpkeep();
            default -> HARMLESS_OPTIONS.contains(verb) && optionValue();
        };
    }

    private boolean add() {
        if (sql.at("PARTITION")) {
            return partitionUpkeep();
        }
        sql.accept("COLUMN");
        Action action = sql.accept("IF", "NOT", "EXISTS") ? Action.ADD_IF_ABSENT : Action.ADD;
        if (!sql.accept("(")) {
            return element(action);
        }
        boolean harmless = true;
        do {
            harmless &= element(action);
            TableElementParser.skipRest(sql);
        } while (sql.accept(","));
        sql.expect(")");
        return harmless;
    }

    private boolean element(Action action) {
        if (sql.accept("CONSTRAINT")) {
            sql.accept("IF", "NOT", "EXISTS");
            if (!sql.atAny("PRIMARY", "UNIQUE", "FOREIGN", "CHECK")) {
                sql.name();
            }
        }
        if (sql.atAny("INDEX", "KEY", "UNIQUE", "FULLTEXT", "SPATIAL", "FOREIGN")
                || sql.at("VECTOR", "INDEX")
                || sql.at("VECTOR", "KEY")) {
            return TableElementParser.isPlainIndex(sql);
        }
        if (sql.at("CHECK")) {
            return TableElementParser.isPlainCheck(sql);
        }
        if (sql.atAny("PRIMARY", "IF") || sql.at("PERIOD", "FOR") || sql.at("PERIOD", "IF")) {
            return false;
        }
        return column(action, sql.name());
    }

    private boolean modify(boolean repeatsName) {
        sql.accept("COLUMN");
        sql.accept("IF", "EXISTS");
        String name = sql.name();
        givenDefaults.add(name);
        return (!repeatsName || sql.name().equals(name)) && column(Action.MODIFY, name);
    }

    private boolean column(Action action, String name) {
        return new ColumnClauseParser(sql).read(action, name).map(columns::add).orElse(false);
    }

    private boolean tableCharset() {
        columns.add(ColumnClause.TABLE_CHARSET);
        return optionValue();
    }

    private boolean drop() {
        if (sql.at("PARTITION")) {
            return losesPartitions();
        }
        return (sql.acceptAny("INDEX", "KEY", "CHECK", "CONSTRAINT") || sql.accept("FOREIGN", "KEY"))
                && !TableElementParser.namesPrimaryKey(sql);
    }

    private boolean alter() {
        if (sql.acceptAny("INDEX", "KEY", "CHECK", "CONSTRAINT")) {
            return restOfClause();
        }
        sql.accept("COLUMN");
        sql.accept("IF", "EXISTS");
        givenDefaults.add(sql.name());
        return (sql.accept("SET", "DEFAULT") || sql.accept("DROP", "DEFAULT")) && restOfClause();
    }

    private boolean rename() {
        if (sql.acceptAny("INDEX", "KEY")) {
            return restOfClause();
        }
        if (!sql.at("COLUMN")) {
            sql.acceptAny("TO", "AS", "=");
            tables.add(sql.table());
        }
        return false;
    }

    /** Skips a clause on partitions. It is always the last, and its list of partitions has commas of its own. */
    private boolean partitionUpkeep() {
        boolean onPartitions = sql.accept("PARTITION");
        while (onPartitions && !sql.atEnd()) {
            sql.skip();
        }
        return onPartitions;
    }

    private boolean losesPartitions() {
        partitionUpkeep();
        return false;
    }

    private boolean optionValue() {
        sql.accept("=");
        sql.take();
        return true;
    }

    private boolean restOfClause() {
        TableElementParser.skipRest(sql);
        return true;
    }

    /** Steps to the clause's end, noting the table that a partition is exchanged with or turned into. */
    private void collectTables() {
        while (!sql.atEnd() && !sql.at(",")) {
            if (sql.skip().equals("TABLE")) {
                tables.add(sql.table());
            }
        }
    }
}
