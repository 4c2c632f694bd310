package dev.millrace.source.table;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Envelope;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.RowType;
import dev.millrace.source.column.Output;
import dev.millrace.source.server.TableId;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** A table's layout at one moment, and the shape of its records. Immutable. */
public final class Table {
    private static final String MARKER_FIELD = "__millrace_marker";

    private final Layout layout;
    private final Shaping shaping;
    private final KeyChoice choice;
    private final @Nullable Fields row;
    private final Fields key;
    private final String topic;
    private final RowType rowType;
    private final RowType keyType;
    private final Envelope envelope;
    private final long fingerprint;

    Table(Layout layout, Shaping shaping) {
        this(layout, shaping, KeyChoice.of(layout, shaping.keyColumns(layout.id())), true);
    }

    private Table(Layout layout, Shaping shaping, KeyChoice choice, boolean hasRows) {
        this.layout = layout;
        this.shaping = shaping;
        this.choice = choice;
        row = hasRows && choice.problem() == null ? Fields.ofRow(layout.included()) : null;
        key = Fields.ofKey(choice.key());
        topic = shaping.topic(layout.id());
        SchemaBuilder rowSchema = Envelope.row(TopicNames.schemaStem(topic));
        rowType = new RowType((row == null ? rowSchema : row.addTo(rowSchema, false)).build());
        keyType = new RowType(keySchema().build());
        envelope = new Envelope(TopicNames.schemaStem(topic), rowType.schema());
        fingerprint = fingerprintOf(layout.columns());
    }

    public TableId id() {
        return layout.id();
    }

    /** Why the table cannot be captured, and the remedy; null if it can. */
    public @Nullable String problem() {
        return choice.problem();
    }

    /** Never 0. Tables with equal fingerprints have the same events, cursors, keys and documents. */
    public long fingerprint() {
        return fingerprint;
    }

    public String topic() {
        return topic;
    }

    public Envelope envelope() {
        return envelope;
    }

    public RowType rowType() {
        return rowType;
    }

    public RowType keyType() {
        return keyType;
    }

    /** Excluded columns too. */
    public List<String> columnNames() {
        return layout.columns().stream().map(Column::name).toList();
    }

    public List<String> keyColumns() {
        return choice.key().stream().map(Column::name).toList();
    }

    /** A key that no row has. Its schema is that of the rows' keys with one more optional field, which Avro allows. */
    public Struct markerKey(String token) {
        Schema schema = keySchema().field(MARKER_FIELD, Schema.OPTIONAL_STRING_SCHEMA).build();
        return new Struct(schema).put(MARKER_FIELD, token);
    }

    /** Whether this is the older table with these nullable columns added, and no other change. */
    public boolean isWithNullColumns(Table older, Collection<String> added) {
        Set<String> names = added.stream().map(Column::fold).collect(Collectors.toSet());
        List<Column> others = layout.columns().stream()
                .filter(column -> !column.nullable() || !names.contains(Column.fold(column.name())))
                .toList();
        return others.size() + names.size() == layout.columns().size() && fingerprintOf(others) == older.fingerprint;
    }

    /** The table as if these columns, excluded or not, were its key. Its images have keys and no JSON. */
    public Table keyedBy(List<String> columns) {
        return new Table(layout, shaping, KeyChoice.named(layout, columns), false);
    }

    /** Empty if the events that follow this map were not written with this layout. */
    public Optional<RowsDecoder> decoder(TableMap map) {
        return problem() == null && map.fits(layout)
                ? Optional.of(new RowsDecoder(this, map.storages()))
                : Optional.empty();
    }

    /**
     * Takes a key as an object of its fields, as an array of their values, or as the value of its only field.
     *
     * @throws DataException if no row of this table could have it
     */
    public Key parseKey(JsonNode given) {
        return new Key(key.renderSelected(key.parse(given, id()), new Output(new JsonBuffer())));
    }

    Layout layout() {
        return layout;
    }

    /** Null for a table that is read for its keys alone. */
    @Nullable
    Fields row() {
        return row;
    }

    Fields key() {
        return key;
    }

    Index paging() {
        return choice.paging();
    }

    /** Every field is optional, so that a marker's key can leave them all empty. */
    private SchemaBuilder keySchema() {
        return key.addTo(SchemaBuilder.struct().name(TopicNames.schemaStem(topic) + ".Key"), true);
    }

    private long fingerprintOf(List<Column> columns) {
        StringJoiner all = new StringJoiner("\0\0");
        all.add(topic).add(String.join("\0", keyColumns()));
        all.add(paging().order() + ' ' + paging().isPrimary() + ' ' + layout.hidden() + ' ' + (layout.rowEnd() >= 0));
        columns.forEach(column -> all.add(column.signature(shaping.rendering())));
        return Fingerprint.of(all.toString());
    }
}
