package dev.millrace.source.binlog.stream;

import dev.millrace.core.Op;
import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.RowImage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sorts one event's images into changes that can be sent and rows that must be read again. */
final class RowChangeCollector implements BiConsumer<@Nullable RowImage, @Nullable RowImage> {
    private final List<KeyedChange> changes = new ArrayList<>();
    private final List<RowKey> partial = new ArrayList<>();
    private boolean lacksKeys;

    @Override
    public void accept(@Nullable RowImage before, @Nullable RowImage after) {
        RowKey oldKey = before == null ? null : before.key();
        RowKey newKey = after == null ? null : after.key();
        byte[] oldRow = before == null ? null : before.json();
        lacksKeys |= (before != null && oldKey == null) || (after != null && newKey == null);
        boolean sameKey = oldKey != null && oldKey.equals(newKey);
        if (oldKey != null && !sameKey && (after == null || newKey != null)) {
            changes.add(new KeyedChange(Op.DELETE, oldKey, oldRow, null));
        }
        if (after == null || newKey == null) {
            return;
        }
        if (after.json() == null) {
            partial.add(newKey);
        } else {
            changes.add(
                    new KeyedChange(sameKey ? Op.UPDATE : Op.CREATE, newKey, sameKey ? oldRow : null, after.json()));
        }
    }

    /** An update that is left out here cancels no re-read of its row, since that may be the row's only record. */
    void acceptIfChanged(@Nullable RowImage before, @Nullable RowImage after) {
        if (before == null || !before.isSameAs(after)) {
            accept(before, after);
        }
    }

    void sendTo(Consumer<BinlogItem> out, CapturedTable table, Moment moment) {
        if (!changes.isEmpty()) {
            out.accept(new BinlogItem.Changes(table, moment, changes));
        }
        if (!partial.isEmpty()) {
            out.accept(new BinlogItem.StaleKeys(table.id(), partial, RereadReason.PARTIAL_ROW));
        }
        if (lacksKeys) {
            out.accept(new BinlogItem.StaleTable(table.id(), RereadReason.PARTIAL_ROW));
        }
    }
}
