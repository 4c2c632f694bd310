package dev.millrace.source.mysql.sql;

import static dev.millrace.source.mysql.sql.StatementParser.HARMLESS;
import static dev.millrace.source.mysql.sql.StatementParser.UNKNOWN;
import static dev.millrace.source.mysql.sql.StatementParser.harmlessIf;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.LoggedStatement.Ddl;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds the tables that a DDL statement changes. Each method starts after the statement's first keyword. */
final class DdlParser {
    /** Objects that hold no rows, and the clauses that only views and stored programs begin with. */
    private static final Set<String> ROWLESS = Set.of(
            "DATABASE",
            "SCHEMA",
            "USER",
            "ROLE",
            "VIEW",
            "TRIGGER",
            "EVENT",
            "FUNCTION",
            "PROCEDURE",
            "PACKAGE",
            "LIBRARY",
            "SERVER",
            "TABLESPACE",
            "UNDO",
            "LOGFILE",
            "RESOURCE",
            "INSTANCE",
            "DEFINER",
            "ALGORITHM",
            "SQL",
            "AGGREGATE",
            "JSON");

    private DdlParser() {}

    static LoggedStatement create(TokenCursor sql) {
        boolean replaces = sql.accept("OR", "REPLACE");
        if (replaces && sql.acceptAny("DATABASE", "SCHEMA")) {
            return new LoggedStatement.DropDatabase(sql.name());
        }
        if (sql.accept("TEMPORARY")) {
            sql.take();
            return harmlessIf(!hasQuery(sql)); // A query may call a function that writes.
        }
        if (sql.acceptAny("TABLE", "SEQUENCE")) {
            DdlEffect effect =
                    sql.accept("IF", "NOT", "EXISTS") && !replaces ? DdlEffect.CREATES_IF_ABSENT : DdlEffect.ANY;
            TableId table = sql.table();
            return hasQuery(sql) ? DmlParser.to(table) : new Ddl(List.of(table), effect);
        }
        if (holdsNoRows(sql)) {
            return HARMLESS;
        }
        sql.acceptAny("ONLINE", "OFFLINE");
        sql.acceptAny("UNIQUE", "FULLTEXT", "SPATIAL", "VECTOR");
        sql.expect("INDEX");
        sql.skipPast("ON");
        TableId table = sql.table();
        return new Ddl(List.of(table), TableElementParser.isPlainIndex(sql) ? DdlEffect.NONE : DdlEffect.ANY);
    }

    static LoggedStatement alter(TokenCursor sql) {
        if (holdsNoRows(sql)) {
            return HARMLESS;
        }
        boolean ignores = sql.accept("IGNORE");
        sql.acceptAny("ONLINE", "OFFLINE");
        ignores |= sql.accept("IGNORE");
        if (sql.accept("SEQUENCE")) {
            return tableList(sql);
        }
        sql.expect("TABLE");
        sql.accept("IF", "EXISTS");
        Ddl ddl = new AlterTableParser(sql).read();
        return ignores ? new Ddl(ddl.tables(), DdlEffect.ANY) : ddl; // IGNORE deletes the rows that do not fit.
    }

    static LoggedStatement drop(TokenCursor sql) {
        if (sql.acceptAny("DATABASE", "SCHEMA")) {
            sql.accept("IF", "EXISTS");
            return new LoggedStatement.DropDatabase(sql.name());
        }
        if (sql.acceptAny("TABLE", "TABLES", "SEQUENCE")) {
            return tableList(sql);
        }
        if (sql.accept("INDEX")) {
            boolean primary = TableElementParser.namesPrimaryKey(sql);
            sql.expect("ON");
            return new Ddl(List.of(sql.table()), primary ? DdlEffect.ANY : DdlEffect.NONE);
        }
        return harmlessIf(sql.at("TEMPORARY") || holdsNoRows(sql));
    }

    static LoggedStatement rename(TokenCursor sql) {
        if (!sql.acceptAny("TABLE", "TABLES")) {
            return harmlessIf(sql.at("USER"));
        }
        return new Ddl(renamedTables(sql), DdlEffect.ANY);
    }

    /** Reads the list of a RENAME TABLE, and returns old and new names in turn. */
    static List<TableId> renamedTables(TokenCursor sql) {
        sql.accept("IF", "EXISTS");
        List<TableId> tables = new ArrayList<>();
        do {
            tables.add(sql.table());
            sql.skipLockWait();
            sql.expect("TO");
            tables.add(sql.table());
        } while (sql.accept(","));
        return tables;
    }

    static LoggedStatement repair(TokenCursor sql) {
        sql.acceptAny("LOCAL", "NO_WRITE_TO_BINLOG");
        return sql.acceptAny("TABLE", "TABLES") ? tableList(sql) : harmlessIf(sql.at("VIEW"));
    }

    static LoggedStatement truncate(TokenCursor sql) {
        sql.accept("TABLE");
        TableId table = sql.table();
        sql.skipLockWait();
        // Documents are deleted on the strength of this answer, so nothing strange may follow.
        boolean plain = sql.atEnd() || sql.at("DROP", "STORAGE") || sql.at("REUSE", "STORAGE");
        return plain ? new LoggedStatement.Truncate(table) : UNKNOWN;
    }

    private static LoggedStatement tableList(TokenCursor sql) {
        sql.accept("IF", "EXISTS");
        return new Ddl(sql.list(sql::table), DdlEffect.ANY);
    }

    private static boolean holdsNoRows(TokenCursor sql) {
        return ROWLESS.contains(sql.key()) || sql.at("SPATIAL", "REFERENCE");
    }

    /** Whether the rest of a CREATE TABLE fills the table. All three words are reserved. */
    private static boolean hasQuery(TokenCursor sql) {
        while (!sql.atEnd()) {
            String key = sql.take();
            if (key.equals("SELECT") || key.equals("TABLE") || (key.equals("VALUES") && !sql.atAny("LESS", "IN"))) {
                return true;
            }
        }
        return false;
    }
}
