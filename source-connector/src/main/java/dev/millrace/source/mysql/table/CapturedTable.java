package dev.millrace.source.mysql.table;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.column.BinlogType;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.TableId;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** A table's schema at one moment, and the shape of its records. Immutable. */
public final class CapturedTable implements Relation {
    private final TableSchema schema;
    private final ColumnSettings settings;
    private final CaptureKey choice;
    private final @Nullable RowRenderer row;
    private final RowRenderer key;
    private final TopicSchema topicSchema;
    private final long schemaFingerprint;

    /** This is null if the binlog's events have the catalog's columns. */
    private final @Nullable LoggedColumns logged;

    CapturedTable(TableSchema schema, ColumnSettings settings) {
        this(schema, settings, CaptureKey.of(schema, settings), schema.included(), 0, null);
    }

    /** Describes the result of a document's statement, which the settings for tables do not concern. */
    static CapturedTable ofResult(TableSchema schema, List<String> key, ColumnSettings settings) {
        return new CapturedTable(
                schema,
                settings,
                CaptureKey.readable(schema, CaptureKey.named(schema, key)),
                schema.included(),
                0,
                null);
    }

    /** A view passes the {@code fingerprint} of its table. Given 0, the constructor computes one. */
    private CapturedTable(
            TableSchema schema,
            ColumnSettings settings,
            CaptureKey choice,
            @Nullable List<Column> shown,
            long fingerprint,
            @Nullable LoggedColumns logged) {
        this.logged = logged;
        this.schema = schema;
        this.settings = settings;
        this.choice = choice;
        row = shown != null && choice.problem() == null ? RowRenderer.ofRow(shown) : null;
        key = RowRenderer.ofKey(choice.key());
        UnaryOperator<SchemaBuilder> rowFields = row == null ? UnaryOperator.identity() : row::addTo;
        topicSchema = TopicSchema.of(settings.origin(schema.id()), settings.topic(schema.id()), key::addTo, rowFields);
        schemaFingerprint = fingerprint == 0 ? computeFingerprint() : fingerprint;
    }

    @Override
    public TableId id() {
        return schema.id();
    }

    /** Returns why the table cannot be captured and the remedy, or null if it can be. */
    public @Nullable String problem() {
        return choice.problem();
    }

    @Override
    public long schemaFingerprint() {
        return schemaFingerprint;
    }

    @Override
    public long fingerprint() {
        return settings.withTransforms(schemaFingerprint, topicSchema);
    }

    @Override
    public TopicSchema topicSchema() {
        return topicSchema;
    }

    /** Lists all columns, excluded ones too. */
    public List<String> columnNames() {
        return schema.columns().stream().map(Column::name).toList();
    }

    public List<String> keyColumns() {
        return choice.key().stream().map(Column::name).toList();
    }

    @Override
    public String outline() {
        return (logged == null ? LoggedColumns.all(schema) : logged)
                .outline(this)
                .toString();
    }

    /** Whether a row that moves in a pass's order is sure to get another record. Zero dates, for one, all look alike. */
    public boolean showsPagingOrder() {
        return paging().columns().stream()
                .allMatch(column -> choice.key().contains(column)
                        || column.type().equals(column.type().asKey()));
    }

    CapturedTable withLogged(LoggedColumns columns) {
        boolean isCurrent = columns.equals(LoggedColumns.all(schema));
        return isCurrent
                ? this
                : new CapturedTable(schema, settings, choice, schema.included(), schemaFingerprint, columns);
    }

    /** Returns a view with these columns, excluded or not, as its key. Its images have keys and no JSON. */
    public CapturedTable keyedBy(List<String> columns) {
        return new CapturedTable(schema, settings, CaptureKey.named(schema, columns), null, schemaFingerprint, logged);
    }

    /** Returns no decoder if the events that follow this map were written with another schema. */
    public Optional<RowsDecoder> decoder(TableMap map) {
        List<Column> columns = logged == null ? schema.columns() : logged.columns();
        BiPredicate<Column, BinlogType> typeFits =
                logged == null ? (column, storage) -> column.type().fits(storage) : logged::fits;
        return problem() == null && map.fits(schema, columns, typeFits)
                ? Optional.of(new RowsDecoder(this, columns, map.storages()))
                : Optional.empty();
    }

    @Override
    public RowKey parseKey(JsonNode given) {
        return new RowKey(key.renderSelected(key.parse(given, id()), new ValueWriter()));
    }

    /** Returns a view that is keyed by these columns, under the names that the fields of another table's key have. */
    public CapturedTable keyedLike(List<String> columns, CapturedTable other) {
        CaptureKey own = CaptureKey.named(schema, columns);
        List<Column> key = IntStream.range(0, own.key().size())
                .mapToObj(i -> own.key().get(i).withField(other.key.column(i).field()))
                .toList();
        return new CapturedTable(
                schema, settings, new CaptureKey(key, own.paging(), own.problem()), null, schemaFingerprint, logged);
    }

    /** Returns a view with these columns in its rows, or with keys alone. */
    CapturedTable view(@Nullable List<Column> shown) {
        return new CapturedTable(schema, settings, choice, shown, schemaFingerprint, logged);
    }

    public ColumnSettings settings() {
        return settings;
    }

    TableSchema schema() {
        return schema;
    }

    /** Returns null for a view that is read for its keys alone. */
    @Nullable
    RowRenderer row() {
        return row;
    }

    RowRenderer key() {
        return key;
    }

    /** Returns the key's order, which is that of the table's index on it if there is one. */
    TableIndex keyOrder() {
        return paging().columns().stream().map(Column::name).toList().equals(keyColumns())
                ? paging()
                : TableIndex.unsorted(choice.key());
    }

    TableIndex paging() {
        return choice.paging();
    }

    StringJoiner signatureWithoutColumns(String topic) {
        return new StringJoiner("\0\0")
                .add(topic)
                .add(String.join("\0", keyColumns()))
                .add(paging().order()
                        + ' '
                        + paging().isPrimary()
                        + ' '
                        + schema.hidden()
                        + ' '
                        + (schema.rowEnd() >= 0));
    }

    private long computeFingerprint() {
        StringJoiner all = signatureWithoutColumns(topicSchema.topic());
        schema.columns().forEach(column -> all.add(column.signature(settings.rendering())));
        return Fingerprint.of(all.toString());
    }
}
