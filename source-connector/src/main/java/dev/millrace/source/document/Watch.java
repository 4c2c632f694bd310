package dev.millrace.source.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.emit.Key;
import dev.millrace.source.mysql.column.Output;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.Condition;
import dev.millrace.source.mysql.table.Chain;
import dev.millrace.source.mysql.table.Chain.Match;
import dev.millrace.source.mysql.table.Chain.Step;
import dev.millrace.source.mysql.table.Image;
import dev.millrace.source.mysql.table.Projection;
import dev.millrace.source.mysql.table.RowsDecoder;
import dev.millrace.source.mysql.table.RowsEvent;
import dev.millrace.source.mysql.table.Table;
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
public final class Watch {
    private final TableId document;
    private final int number;
    private final Table view;
    private final @Nullable Chain upwards;

    /** {@code path} leads from the root to the member, and {@code number} is the member's in every run. */
    Watch(TableId document, int number, List<Member> path) {
        this.document = document;
        this.number = number;
        Member member = path.get(path.size() - 1);
        boolean isRoot = path.size() == 1;
        List<String> key =
                isRoot ? member.existing().keyColumns() : member.part().ownJoinColumns();
        view = new Projection(member.existing()).watching(key, member.usedColumns());
        upwards = isRoot ? null : upwards(path);
    }

    /** The member's table, keyed by what leads to its documents. */
    public Table view() {
        return view;
    }

    /** For rows that have these keys under the {@link #view}. */
    public LogItem stale(Collection<Key> keys, Reason reason) {
        return new LogItem.StaleKeys(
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
    Optional<LogItem> read(RowsDecoder decoder, RowsEvent event, Output out) {
        Set<@Nullable Key> keys = new LinkedHashSet<>();
        decoder.decode(event, out, (before, after) -> {
            if (before != null && !isSame(before, after)) {
                keys.add(before.key());
            }
            if (after != null && !isSame(after, before)) {
                keys.add(after.key());
            }
        });
        if (keys.contains(null)) {
            return Optional.of(new LogItem.StaleTable(document, Reason.PARTIAL_ROW));
        }
        return keys.isEmpty() ? Optional.empty() : Optional.of(stale(keys, Reason.JOIN));
    }

    boolean isRoot() {
        return upwards == null;
    }

    @Nullable
    Chain upwards() {
        return upwards;
    }

    /** A lead waits among the document's keys, as {@code [number,values]}. */
    static boolean isLead(Key key) {
        return key.json()[0] == '[';
    }

    /** The values of this member's leads. */
    List<Key> valuesAmong(List<Key> keys) {
        String start = "[" + number + ',';
        return keys.stream()
                .filter(Watch::isLead)
                .filter(key -> key.toString().startsWith(start))
                .map(key -> new Key(Arrays.copyOfRange(key.json(), start.length(), key.json().length - 1)))
                .toList();
    }

    private Key lead(Key values) {
        return new Key(("[" + number + ',' + values + ']').getBytes(UTF_8));
    }

    private static boolean isSame(Image one, @Nullable Image other) {
        return other != null
                && one.key() != null
                && one.key().equals(other.key())
                && one.json() != null
                && Arrays.equals(one.json(), other.json());
    }

    /** Without the conditions, so that it finds too many roots rather than too few. */
    private static Chain upwards(List<Member> path) {
        List<Step> steps = new ArrayList<>();
        for (int i = path.size() - 2; i >= 0; i--) {
            Table table = path.get(i).existing();
            List<Match> on =
                    path.get(i + 1).part().on().stream().map(Match::reversed).toList();
            steps.add(new Step(table.keyedBy(table.keyColumns()), Condition.ALWAYS, on, List.of()));
        }
        Table start = path.get(path.size() - 2)
                .existing()
                .keyedBy(path.get(path.size() - 1).part().parentJoinColumns());
        return new Chain(start, steps, steps.size() - 1);
    }
}
