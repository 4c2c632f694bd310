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
 * Turns the changes to one member of a document into the documents that they touch. For the root those are its keys.
 * For any other member they are <em>leads</em>: the values by which its rows hang on the table above, which the
 * reader follows up to the roots.
 *
 * <p>A lead is followed later, through the rows as they are then. If the way up has changed meanwhile, that change
 * gives leads of its own, from its row before and after.
 */
public final class PartWatcher {
    private final TableId document;
    private final int number;
    private final CapturedTable view;
    private final @Nullable JoinQuery upwards;

    /** {@code path} leads from the root to the member, and {@code number} is the member's in every run. */
    PartWatcher(TableId document, int number, List<ResolvedPart> path) {
        this.document = document;
        this.number = number;
        ResolvedPart member = path.get(path.size() - 1);
        boolean isRoot = path.size() == 1;
        List<String> key =
                isRoot ? member.existing().keyColumns() : member.part().ownJoinColumns();
        view = new JoinTable(member.existing()).watching(key, member.usedColumns());
        upwards = isRoot ? null : upwards(path);
    }

    /** The member's table, keyed by what leads to its documents. */
    public CapturedTable view() {
        return view;
    }

    /** For rows that have these keys under the {@link #view}. */
    public BinlogItem stale(Collection<RowKey> keys, RereadReason reason) {
        return new BinlogItem.StaleKeys(
                document,
                isRoot()
                        ? keys
                        : keys.stream()
                                .filter(key -> !key.hasNull())
                                .map(this::lead)
                                .toList(),
                reason);
    }

    /** Empty if the event changes no column that the document uses. */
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

    boolean isRoot() {
        return upwards == null;
    }

    @Nullable
    JoinQuery upwards() {
        return upwards;
    }

    /** A lead waits among the document's keys, as {@code [number,values]}. */
    static boolean isLead(RowKey key) {
        return key.json()[0] == '[';
    }

    /** The values of this member's leads. */
    List<RowKey> valuesAmong(List<RowKey> keys) {
        String start = "[" + number + ',';
        return keys.stream()
                .filter(PartWatcher::isLead)
                .filter(key -> key.toString().startsWith(start))
                .map(key -> new RowKey(Arrays.copyOfRange(key.json(), start.length(), key.json().length - 1)))
                .toList();
    }

    private RowKey lead(RowKey values) {
        return new RowKey(("[" + number + ',' + values + ']').getBytes(UTF_8));
    }

    private static boolean isSame(RowImage one, @Nullable RowImage other) {
        return other != null
                && one.key() != null
                && one.key().equals(other.key())
                && one.json() != null
                && Arrays.equals(one.json(), other.json());
    }

    /** Without the conditions, so that it finds too many roots rather than too few. */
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
