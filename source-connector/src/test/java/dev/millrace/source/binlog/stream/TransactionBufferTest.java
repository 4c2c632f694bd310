package dev.millrace.source.binlog.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.Op;
import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.BinlogItem.AllStale;
import dev.millrace.source.binlog.change.BinlogItem.StaleKeys;
import dev.millrace.source.binlog.change.BinlogItem.StaleTable;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.ModelTables;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransactionBufferTest {
    private static final TableId TABLE = new TableId("db", "t");
    private static final BinlogItem FIRST = insert(1);
    private static final BinlogItem SECOND = insert(2);
    private static final BinlogItem THIRD = insert(3);

    private final List<BinlogItem> out = new ArrayList<>();
    private final TransactionBuffer transactions = new TransactionBuffer(out::add, 2 * FIRST.heapBytes());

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
                .containsExactly(
                        FIRST, new StaleKeys(TABLE, List.of(ModelTables.key(2)), RereadReason.ROLLBACK), THIRD);
    }

    @Test
    void aRollbackOfMoreThanCanBeHeldCostsAPass() {
        transactions.savepoint("s");
        List.of(FIRST, SECOND, THIRD).forEach(transactions::add);
        transactions.rollbackTo("s");
        transactions.commit();

        assertThat(out).endsWith(new StaleTable(TABLE, RereadReason.ROLLBACK));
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

        assertThat(out).containsExactly(new StaleTable(TABLE, RereadReason.XA));
    }

    @Test
    void anUnknownXidMayHaveChangedAnything() {
        transactions.commitPrepared("x");

        assertThat(out).containsExactly(new AllStale(RereadReason.XA));
    }

    private void prepare(String xid, BinlogItem... items) {
        transactions.begin();
        transactions.beginXa();
        List.of(items).forEach(transactions::add);
        transactions.prepare(xid);
    }

    private static BinlogItem insert(int key) {
        KeyedChange change = new KeyedChange(
                Op.CREATE, ModelTables.key(key), null, ModelTables.image(key, 0).json());
        return new BinlogItem.Changes(ModelTables.of(TABLE, 1), Moment.outsideTheLog(0), List.of(change));
    }
}
