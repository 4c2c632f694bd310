package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.connection.TableId;
import java.util.List;

/** What a statement in the binlog means for tables and transactions. Tables are named as the statement spells them. */
public sealed interface Statement {
    record Begin() implements Statement {}

    record Commit() implements Statement {}

    record Rollback() implements Statement {}

    /** Equal names mean the same savepoint. Beyond ASCII, so may unequal ones. */
    record Savepoint(String name) implements Statement {}

    record RollbackTo(String name) implements Statement {}

    /** The xid is in the form of {@link Statements#xid}. */
    record XaStart(String xid) implements Statement {}

    record XaCommit(String xid, boolean onePhase) implements Statement {}

    record XaRollback(String xid) implements Statement {}

    record Truncate(TableId table) implements Statement {}

    record DropDatabase(String name) implements Statement {}

    /**
     * A change to tables' definitions.
     *
     * @param tables every table whose rows, layout or existence may change
     * @param addedColumns the new columns under {@link Effect#ADDS_NULL_COLUMNS}, otherwise none
     */
    record Ddl(List<TableId> tables, Effect effect, List<String> addedColumns) implements Statement {
        public Ddl {
            tables = tables.stream().distinct().toList();
            addedColumns = List.copyOf(addedColumns);
        }

        public Ddl(List<TableId> tables, Effect effect) {
            this(tables, effect, List.of());
        }
    }

    /**
     * Changes rows without row events, or was not understood.
     *
     * @param targets the tables or views that it names as written, or none if that is uncertain. Triggers and stored
     *     functions may write others.
     */
    record Write(List<TableId> targets) implements Statement {
        public Write {
            targets = List.copyOf(targets);
        }
    }

    /** Certainly changes no row and no layout. */
    record Other() implements Statement {}
}
