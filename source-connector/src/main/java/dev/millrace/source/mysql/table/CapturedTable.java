package dev.millrace.source.mysql.table;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.TableId;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table's layout at one moment, and the shape of its records. Immutable. */
public final class CapturedTable implements Relation {
    private final TableSchema layout;
    private final ColumnSettings shaping;
    private final CaptureKey choice;
    private final @Nullable RowRenderer row;
    private final RowRenderer key;
    private final TopicSchema feed;
    private final long fingerprint;

    CapturedTable(TableSchema layout, ColumnSettings shaping) {
        this(layout, shaping, choose(layout, shaping), layout.included(), 0);
    }

    /** A view keeps the {@code fingerprint} of its table; 0 stands for a table's own. */
    private CapturedTable(
            TableSchema layout,
            ColumnSettings shaping,
            CaptureKey choice,
            @Nullable List<Column> shown,
            long fingerprint) {
        this.layout = layout;
        this.shaping = shaping;
        this.choice = choice;
        RowRenderer rowFields = shown != null && choice.problem() == null ? RowRenderer.ofRow(shown) : null;
        RowRenderer keyFields = RowRenderer.ofKey(choice.key());
        row = rowFields;
        key = keyFields;
        feed = TopicSchema.of(
                shaping.origin(layout.id()),
                shaping.topic(layout.id()),
                keyFields::addTo,
                struct -> rowFields == null ? struct : rowFields.addTo(struct));
        this.fingerprint = fingerprint == 0 ? fingerprintOf(layout.columns()) : fingerprint;
    }

    @Override
    public TableId id() {
        return layout.id();
    }

    /** Why the table cannot be captured, and the remedy; null if it can. */
    public @Nullable String problem() {
        return choice.problem();
    }

    @Override
    public long fingerprint() {
        return fingerprint;
    }

    @Override
    public TopicSchema feed() {
        return feed;
    }

    /** Excluded columns too. */
    public List<String> columnNames() {
        return layout.columns().stream().map(Column::name).toList();
    }

    public List<String> keyColumns() {
        return choice.key().stream().map(Column::name).toList();
    }

    /** Whether this is the older table with these nullable columns added, and no other change. */
    public boolean isWithNullColumns(CapturedTable older, Collection<String> added) {
        Set<String> names = added.stream().map(Column::fold).collect(Collectors.toSet());
        List<Column> others = layout.columns().stream()
                .filter(column -> !column.nullable() || !names.contains(Column.fold(column.name())))
                .toList();
        return others.size() + names.size() == layout.columns().size() && fingerprintOf(others) == older.fingerprint;
    }

    /** The table as if these columns, excluded or not, were its key. Its images have keys and no JSON. */
    public CapturedTable keyedBy(List<String> columns) {
        return new CapturedTable(layout, shaping, CaptureKey.named(layout, columns), null, fingerprint);
    }

    /** Empty if the events that follow this map were not written with this layout. */
    public Optional<RowsDecoder> decoder(TableMap map) {
        return problem() == null && map.fits(layout)
                ? Optional.of(new RowsDecoder(this, map.storages()))
                : Optional.empty();
    }

    @Override
    public RowKey parseKey(JsonNode given) {
        return new RowKey(key.renderSelected(key.parse(given, id()), new ValueWriter()));
    }

    CapturedTable view(List<String> keyColumns, List<Column> shown) {
        CaptureKey keyed = keyColumns.equals(keyColumns()) ? choice : CaptureKey.named(layout, keyColumns);
        return new CapturedTable(layout, shaping, keyed, shown, fingerprint);
    }

    ColumnSettings shaping() {
        return shaping;
    }

    TableSchema layout() {
        return layout;
    }

    /** Null for a table that is read for its keys alone. */
    @Nullable
    RowRenderer row() {
        return row;
    }

    RowRenderer key() {
        return key;
    }

    TableIndex paging() {
        return choice.paging();
    }

    private static CaptureKey choose(TableSchema layout, ColumnSettings shaping) {
        String leak = shaping.guard().review(layout);
        return leak == null
                ? CaptureKey.of(layout, shaping.keyColumns(layout.id()))
                : new CaptureKey(List.of(), TableIndex.NONE, leak);
    }

    private long fingerprintOf(List<Column> columns) {
        StringJoiner all = new StringJoiner("\0\0");
        all.add(feed.topic()).add(String.join("\0", keyColumns()));
        all.add(paging().order() + ' ' + paging().isPrimary() + ' ' + layout.hidden() + ' ' + (layout.rowEnd() >= 0));
        columns.forEach(column -> all.add(column.signature(shaping.rendering())));
        return Fingerprint.of(all.toString());
    }
}
