package dev.millrace.source.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.RowCondition;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.JoinQuery;
import dev.millrace.source.mysql.table.JoinQuery.Match;
import dev.millrace.source.mysql.table.JoinQuery.Step;
import dev.millrace.source.mysql.table.JoinTable;
import dev.millrace.source.mysql.table.RowImage;
import dev.millrace.source.mysql.table.RowsDecoder;
import dev.millrace.source.mysql.table.RowsEvent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the documents that changes to one table affect. A change to the root table queues the row's key. A change to an
 * embedded table queues its <em>join key</em>: when an item changes, we queue its {@code order_id}, and the re-read
 * thread looks up that order and rebuilds its document.
 *
 * <p>That lookup happens later, on the rows as they are then. If a row on the way to the root has changed meanwhile,
 * that change queues join keys of its own, from the row before and after.
 */
public final class PartWatcher {
    private final TableId document;
    private final int number;
    private final CapturedTable view;
    /** This query leads from join keys to root keys. It is null for the root itself. */
    final @Nullable JoinQuery upwards;

    /** {@code path} goes from the root to the watched part. {@code number} identifies the part in stored join keys. */
    PartWatcher(TableId document, int number, List<ResolvedPart> path) {
        this.document = document;
        this.number = number;
        ResolvedPart resolved = path.get(path.size() - 1);
        boolean isRoot = path.size() == 1;
        List<String> key =
                isRoot ? resolved.existing().keyColumns() : resolved.part().ownJoinColumns();
        view = new JoinTable(resolved.existing()).watching(key, resolved.usedColumns());
        upwards = isRoot ? null : upwards(path);
    }

    /** Returns the part's table, keyed by its join key, or by its own key if it is the root. */
    public CapturedTable view() {
        return view;
    }

    /** Returns the item that queues the documents of the rows with these keys in the {@link #view}. */
    public BinlogItem stale(Collection<RowKey> keys, RereadReason reason) {
        return new BinlogItem.StaleKeys(
                document,
                upwards == null
                        ? keys
                        : keys.stream()
                                .filter(key -> !key.hasNull())
                                .map(this::joinKey)
                                .toList(),
                reason);
    }

    /** Returns the stale documents, or empty if the event changes no column that the document uses. */
    Optional<BinlogItem> read(RowsDecoder decoder, RowsEvent event, ValueWriter out) {
        Set<@Nullable RowKey> keys = new LinkedHashSet<>();
        decoder.decode(event, out, (before, after) -> {
            if (before != null && !isSame(before, after)) {
                keys.add(before.key());
            }
            if (after != null && !isSame(after, before)) {
                keys.add(after.key());
            }
        });
        if (keys.contains(null)) {
            return Optional.of(new BinlogItem.StaleTable(document, RereadReason.PARTIAL_ROW));
        }
        return keys.isEmpty() ? Optional.empty() : Optional.of(stale(keys, RereadReason.JOIN));
    }

    /** A join key is queued among the document's own keys, in the form {@code [number,values]}. */
    static boolean isJoinKey(RowKey key) {
        return key.json()[0] == '[';
    }

    /** Returns the values of the join keys that belong to this part. */
    List<RowKey> valuesAmong(List<RowKey> keys) {
        String start = "[" + number + ',';
        return keys.stream()
                .filter(PartWatcher::isJoinKey)
                .filter(key -> key.toString().startsWith(start))
                .map(key -> new RowKey(Arrays.copyOfRange(key.json(), start.length(), key.json().length - 1)))
                .toList();
    }

    private RowKey joinKey(RowKey values) {
        return new RowKey(("[" + number + ',' + values + ']').getBytes(UTF_8));
    }

    private static boolean isSame(RowImage one, @Nullable RowImage other) {
        return other != null
                && one.key() != null
                && one.key().equals(other.key())
                && one.json() != null
                && Arrays.equals(one.json(), other.json());
    }

    /** Builds the query from join keys to root keys. It omits the conditions, so it errs towards too many roots. */
    private static JoinQuery upwards(List<ResolvedPart> path) {
        List<Step> steps = new ArrayList<>();
        for (int i = path.size() - 2; i >= 0; i--) {
            CapturedTable table = path.get(i).existing();
            List<Match> on =
                    path.get(i + 1).part().on().stream().map(Match::reversed).toList();
            steps.add(new Step(table.keyedBy(table.keyColumns()), RowCondition.ALWAYS, on, List.of()));
        }
        CapturedTable start = path.get(path.size() - 2)
                .existing()
                .keyedBy(path.get(path.size() - 1).part().parentJoinColumns());
        return new JoinQuery(start, steps, steps.size() - 1);
    }
}
