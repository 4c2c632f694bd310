package dev.millrace.source.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.JoinQuery;
import dev.millrace.source.mysql.table.JoinTable;
import dev.millrace.source.mysql.table.RootPath;
import dev.millrace.source.mysql.table.RowImage;
import dev.millrace.source.mysql.table.RowsDecoder;
import dev.millrace.source.mysql.table.RowsEvent;
import dev.millrace.source.mysql.table.WatchedTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the documents that changes to one table affect. A change to the root table queues the row's key. A change to a
 * joined table queues its <em>join key</em>: when an item changes, we queue its {@code order_id}, and the re-read
 * thread looks up that order and rebuilds its document. A change to a table without a path to the root queues a pass.
 *
 * <p>That lookup happens later, on the rows as they are then. If a row on the way to the root has changed meanwhile,
 * that change queues join keys of its own, from the row before and after.
 */
public final class TableWatcher {
    private final TableId document;
    private final ShardKeys shard;
    private final int number;
    private final WatchedTable watched;
    private final CapturedTable view;

    /** This query leads from join keys to root keys. It is null if the table queues no join keys. */
    final @Nullable JoinQuery upwards;

    /** {@code number} identifies the watcher in stored join keys. */
    TableWatcher(TableId document, ShardKeys shard, int number, WatchedTable watched) {
        this.document = document;
        this.shard = shard;
        this.number = number;
        this.watched = watched;
        RootPath path = watched.path();
        CapturedTable keyed = path == null ? watched.table().keyedBy(List.of()) : path.view();
        view = new JoinTable(keyed).watching(watched.usedColumns());
        upwards = path == null || (path.isRoot() && !hasSpellings(keyed)) ? null : path.upwards();
    }

    /** Returns the table, keyed by its join key, or as the documents are if it is the root. */
    public CapturedTable view() {
        return view;
    }

    /** Returns the item that queues the documents of the rows with these keys in the {@link #view}. */
    public BinlogItem stale(Collection<RowKey> keys, RereadReason reason) {
        RootPath path = watched.path();
        if (path == null || (path.nullMatters() && keys.stream().anyMatch(RowKey::hasNull))) {
            return new BinlogItem.StaleTable(document, RereadReason.NO_PATH_TO_ROOT);
        }
        List<RowKey> queued = new ArrayList<>();
        for (RowKey key : keys) {
            if (path.isRoot()) {
                queued.add(shard.added(key));
            }
            if (upwards != null && !key.hasNull()) {
                queued.add(new RowKey(("[" + number + ',' + key + ']').getBytes(UTF_8)));
            }
        }
        return new BinlogItem.StaleKeys(document, queued, reason);
    }

    /** Returns the stale documents, or empty if the event changes nothing that the document uses. */
    Optional<BinlogItem> read(RowsDecoder decoder, RowsEvent event, ValueWriter out) {
        Set<@Nullable RowKey> keys = new LinkedHashSet<>();
        decoder.decode(event, out, (before, after) -> {
            if (before != null && !before.isSameAs(after) && !isExcluded(before)) {
                keys.add(before.key());
            }
            if (after != null && !after.isSameAs(before) && !isExcluded(after)) {
                keys.add(after.key());
            }
        });
        if (keys.contains(null)) {
            return Optional.of(new BinlogItem.StaleTable(document, RereadReason.PARTIAL_ROW));
        }
        return keys.isEmpty() ? Optional.empty() : Optional.of(stale(keys, RereadReason.JOIN));
    }

    /** Says what a change costs, for a table whose uses all have the same {@link #consequence}. */
    static String cost(List<TableWatcher> uses) {
        TableWatcher first = uses.get(0);
        List<String> used =
                uses.stream().flatMap(use -> use.watched.usedColumns().stream()).toList();
        String columns = String.join(", ", new JoinTable(first.view).existing(used));
        boolean filters = uses.stream().allMatch(use -> use.watched.excludes() != null);
        return first.view.id() + ": a new or deleted row"
                + (columns.isEmpty() ? " " : ", or a change to " + columns + ", ") + first.consequence()
                + (filters ? " Rows that its constant conditions exclude cost nothing." : "");
    }

    String consequence() {
        RootPath path = watched.path();
        if (path == null) {
            return "costs a pass over all documents. No equality of columns leads from there to their key.";
        } else if (path.isRoot()) {
            return "renews the row's own document.";
        }
        return "renews the documents that are joined to it by " + String.join(" and ", view.keyColumns()) + '.'
                + (path.nullMatters() ? " A row with NULL there costs a pass." : "");
    }

    /** A join key is queued among the document's own keys, in the form {@code [number,values]}. */
    static boolean isJoinKey(RowKey key) {
        return key.json()[0] == '[';
    }

    /** Returns the values of the join keys that belong to this watcher. */
    List<RowKey> valuesAmong(List<RowKey> keys) {
        String start = "[" + number + ',';
        return keys.stream()
                .filter(TableWatcher::isJoinKey)
                .filter(key -> key.toString().startsWith(start))
                .map(key -> new RowKey(Arrays.copyOfRange(key.json(), start.length(), key.json().length - 1)))
                .toList();
    }

    /**
     * Whether rows of one group may spell its key differently, as {@code a} and {@code A}. Its document has one of the
     * spellings, so all of them are read again.
     */
    private static boolean hasSpellings(CapturedTable root) {
        JoinTable columns = new JoinTable(root);
        List<String> key = root.keyColumns();
        return !columns.hasUniqueKeyAmong(key::contains)
                && key.stream().anyMatch(name -> columns.sortOf(name).startsWith("text"));
    }

    private boolean isExcluded(RowImage row) {
        Predicate<JsonNode> excludes = watched.excludes();
        try {
            return excludes != null && row.json() != null && excludes.test(Json.MAPPER.readTree(row.json()));
        } catch (IOException e) {
            return false; // A JSON column is nested too deeply to parse, so the row may count.
        }
    }
}
