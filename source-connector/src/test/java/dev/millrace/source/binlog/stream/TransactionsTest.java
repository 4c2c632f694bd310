package dev.millrace.source.binlog.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.Op;
import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.LogItem.AllStale;
import dev.millrace.source.binlog.change.LogItem.StaleKeys;
import dev.millrace.source.binlog.change.LogItem.StaleTable;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.emit.Change;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.ModelTables;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransactionsTest {
    private static final TableId TABLE = new TableId("db", "t");
    private static final LogItem FIRST = insert(1);
    private static final LogItem SECOND = insert(2);
    private static final LogItem THIRD = insert(3);

    private final List<LogItem> out = new ArrayList<>();
    private final Transactions transactions = new Transactions(out::add, 2 * FIRST.heapBytes());

    @Test
    void plainRowsGoOutBeforeTheirCommit() {
        transactions.add(FIRST);

        assertThat(out).containsExactly(FIRST);
        assertThat(transactions.isHolding()).isFalse();
    }

    @Test
    void rowsAfterARolledBackSavepointAreReadInsteadOfSent() {
        transactions.add(FIRST);
        transactions.savepoint("s");
        transactions.add(SECOND);
        transactions.rollbackTo("s");
        transactions.add(THIRD);
        transactions.commit();

        assertThat(out)
                .containsExactly(FIRST, new StaleKeys(TABLE, List.of(ModelTables.key(2)), Reason.ROLLBACK), THIRD);
    }

    @Test
    void aRollbackOfMoreThanCanBeHeldCostsAPass() {
        transactions.savepoint("s");
        List.of(FIRST, SECOND, THIRD).forEach(transactions::add);
        transactions.rollbackTo("s");
        transactions.commit();

        assertThat(out).endsWith(new StaleTable(TABLE, Reason.ROLLBACK));
    }

    @Test
    void xaRowsWaitForTheirCommit() {
        prepare("x", FIRST);
        prepare("y", SECOND);
        assertThat(out).isEmpty();

        transactions.forgetPrepared("x");
        transactions.commitPrepared("y");

        assertThat(out).containsExactly(SECOND);
    }

    @Test
    void anXaTransactionTooLargeToHoldCostsAPassAtItsCommit() {
        prepare("x", FIRST, SECOND, THIRD);
        assertThat(out).isEmpty();

        transactions.commitPrepared("x");

        assertThat(out).containsExactly(new StaleTable(TABLE, Reason.XA));
    }

    @Test
    void anUnknownXidMayHaveChangedAnything() {
        transactions.commitPrepared("x");

        assertThat(out).containsExactly(new AllStale(Reason.XA));
    }

    private void prepare(String xid, LogItem... items) {
        transactions.begin();
        transactions.beginXa();
        List.of(items).forEach(transactions::add);
        transactions.prepare(xid);
    }

    private static LogItem insert(int key) {
        Change change = new Change(
                Op.CREATE, ModelTables.key(key), null, ModelTables.image(key, 0).json());
        return new LogItem.Changes(ModelTables.of(TABLE, 1), Moment.outsideTheLog(0), List.of(change));
    }
}
