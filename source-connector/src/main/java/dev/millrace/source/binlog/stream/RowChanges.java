package dev.millrace.source.binlog.stream;

import dev.millrace.core.Op;
import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.emit.Change;
import dev.millrace.source.emit.Key;
import dev.millrace.source.mysql.table.Image;
import dev.millrace.source.mysql.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sorts one event's images into changes that can be sent and rows that must be read again. */
final class RowChanges implements BiConsumer<@Nullable Image, @Nullable Image> {
    private final List<Change> changes = new ArrayList<>();
    private final List<Key> partial = new ArrayList<>();
    private boolean lacksKeys;

    @Override
    public void accept(@Nullable Image before, @Nullable Image after) {
        Key oldKey = before == null ? null : before.key();
        Key newKey = after == null ? null : after.key();
        byte[] oldRow = before == null ? null : before.json();
        lacksKeys |= (before != null && oldKey == null) || (after != null && newKey == null);
        boolean sameKey = oldKey != null && oldKey.equals(newKey);
        if (oldKey != null && !sameKey && (after == null || newKey != null)) {
            changes.add(new Change(Op.DELETE, oldKey, oldRow, null));
        }
        if (after == null || newKey == null) {
            return;
        }
        if (after.json() == null) {
            partial.add(newKey);
        } else {
            changes.add(new Change(sameKey ? Op.UPDATE : Op.CREATE, newKey, sameKey ? oldRow : null, after.json()));
        }
    }

    void sendTo(Consumer<LogItem> out, Table table, Moment moment) {
        if (!changes.isEmpty()) {
            out.accept(new LogItem.Changes(table, moment, changes));
        }
        if (!partial.isEmpty()) {
            out.accept(new LogItem.StaleKeys(table.id(), partial, Reason.PARTIAL_ROW));
        }
        if (lacksKeys) {
            out.accept(new LogItem.StaleTable(table.id(), Reason.PARTIAL_ROW));
        }
    }
}
