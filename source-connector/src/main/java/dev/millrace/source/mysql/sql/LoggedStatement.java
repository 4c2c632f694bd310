package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.connection.TableId;
import java.util.List;

/** What a statement in the binlog means for tables and transactions. Tables are named as the statement spells them. */
public sealed interface LoggedStatement {
    record Begin() implements LoggedStatement {}

    record Commit() implements LoggedStatement {}

    record Rollback() implements LoggedStatement {}

    /** Equal names mean the same savepoint. Names that differ only in non-ASCII letters may mean the same one too. */
    record Savepoint(String name) implements LoggedStatement {}

    record RollbackTo(String name) implements LoggedStatement {}

    /** The xid is in the form of {@link StatementParser#xid}. */
    record XaStart(String xid) implements LoggedStatement {}

    record XaCommit(String xid, boolean onePhase) implements LoggedStatement {}

    record XaRollback(String xid) implements LoggedStatement {}

    record Truncate(TableId table) implements LoggedStatement {}

    record DropDatabase(String name) implements LoggedStatement {}

    /**
     * A change to tables' definitions.
     *
     * @param tables every table whose rows, schema or existence may change
     * @param columns the clauses under {@link DdlEffect#ALTERS_COLUMNS}, otherwise none
     */
    record Ddl(List<TableId> tables, DdlEffect effect, List<ColumnClause> columns) implements LoggedStatement {
        public Ddl {
            tables = tables.stream().distinct().toList();
            columns = List.copyOf(columns);
        }

        public Ddl(List<TableId> tables, DdlEffect effect) {
            this(tables, effect, List.of());
        }
    }

    /**
     * A statement that changes rows without rows events, or that was not understood.
     *
     * @param targets the tables or views that it names as written, or none if that is uncertain. Triggers and stored
     *     functions may write others.
     */
    record Write(List<TableId> targets) implements LoggedStatement {}

    /** A statement that is certain to change no row and no table schema. */
    record Other() implements LoggedStatement {}
}
