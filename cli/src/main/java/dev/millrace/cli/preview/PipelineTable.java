package dev.millrace.cli.preview;

import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.core.Op;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.sink.api.DocumentRecipe;
import dev.millrace.sink.api.PreviewDeletion;
import dev.millrace.sink.api.PreviewDocument;
import dev.millrace.sink.api.SinkPreview;
import dev.millrace.sink.api.TablePlacement;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.source.api.TableRows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** One table of a pipeline, which turns its rows into the documents that the sink would write. */
public record PipelineTable(PipelineSource source, TableRows rows, SinkPreview sink) {
    private static final int MAX_ROWS_TRIED = 5_000;

    /** This is long enough to change every part of a date. */
    private static final long LONG_AGO_MILLIS =
            Duration.ofDays(400).plusSeconds(3661).toMillis();

    /** The table's origin, such as {@code main.shop.orders}. */
    public String name() {
        return rows.origin().toString();
    }

    /** The name that users know it by: {@code db.table}, or a document's own. */
    public String title() {
        return rows.name().replaceFirst("^\\.", "");
    }

    boolean isNamed(String written) {
        return Stream.of(rows.shortName(), title(), name(), rows.origin().db() + "." + rows.shortName(), rows.topic())
                .anyMatch(written.strip().replace("`", "")::equalsIgnoreCase);
    }

    /** The topic that the sink reads it from, as far as that does not depend on the row. */
    public String topic() {
        SinkRecord marker = source.path().carry(rows.marker());
        return marker == null ? rows.topic() : marker.originalTopic();
    }

    /** Whether its documents' addresses follow from the rows alone, judging by these. */
    public boolean hasStableAddresses(TableRows.Batch batch) {
        return addresses(render(batch)).equals(addresses(renderDifferently(batch)));
    }

    /** Its first rows, or more of them if it takes more to find that many that a filter lets through. */
    public TableRows.Batch firstPassing(int wanted) {
        TableRows.Batch batch = rows.first(wanted);
        return render(batch).stream().filter(RenderedRow::passes).count() < batch.size()
                        || (batch.size() < wanted && rows.isJoined())
                ? rows.first(Math.max(wanted, MAX_ROWS_TRIED))
                : batch;
    }

    /** Whether one of its first rows has a document there. */
    public boolean hasDocumentIn(Destination place) {
        return render(firstPassing(1)).stream()
                .flatMap(row -> row.documents().stream())
                .anyMatch(one -> one.destination().equals(place));
    }

    /** Names the step that keeps a row of the batch from having a document. */
    public String whyNoDocument(TableRows.Batch batch, int row) {
        SourceRecord record = batch.records(Op.READ, Moment.outsideTheLog(System.currentTimeMillis()))
                .get(row);
        return source.path().whyKeptOut(record).orElse("None of the sink's targets takes its table.");
    }

    /** What the sink would delete if the row were deleted. It is nothing if a step fails on that delete. */
    public List<PreviewDeletion> deletions(String key) {
        try {
            return rows.deletion(key).stream()
                    .map(source.path()::carry)
                    .filter(Objects::nonNull)
                    .flatMap(record -> sink.deletions(record).stream())
                    .distinct()
                    .toList();
        } catch (PipelineStepException | DataException e) {
            return List.of();
        }
    }

    /** Where the sink puts this table. The documents' shapes are known only if no transform or converter changes them. */
    public List<TablePlacement> placements() {
        SinkRecord marker = source.path().carry(rows.marker());
        Schema row = source.path().isPlain() ? rows.rowSchema() : null;
        return marker == null ? List.of() : sink.placements(marker.topic(), rows.origin(), row);
    }

    public List<Destination> destinations() {
        return placements().stream().map(TablePlacement::destination).toList();
    }

    /** How each of the table's targets makes its documents. */
    public List<DocumentRecipe> recipes() {
        SinkRecord marker = source.path().carry(rows.marker());
        return marker == null ? List.of() : sink.recipes(marker.topic(), rows.origin());
    }

    public List<RenderedRow> render(TableRows.Batch batch) {
        long now = System.currentTimeMillis();
        return render(batch, Op.READ, Moment.outsideTheLog(now), new RecordPath.Place(0, 0, now));
    }

    /** Renders the rows as inserts of another time and offset. A field that then differs does not depend on the row. */
    public List<RenderedRow> renderDifferently(TableRows.Batch batch) {
        Waiting.pause(Duration.ofMillis(2)); // For transforms that read the clock.
        long then = System.currentTimeMillis() - LONG_AGO_MILLIS;
        return render(
                batch, Op.CREATE, new Moment(then, "0-1-1", "binlog.000001", 4), new RecordPath.Place(1, 1, then));
    }

    /** Where the table's sweeps go, or nowhere if their markers do not reach the sink. */
    public List<Destination> sweptByMarker() {
        try {
            return swept(source.path().carry(rows.marker()));
        } catch (PipelineStepException | DataException e) {
            return List.of();
        }
    }

    /** The destinations of the record's table, less those that keep deleted rows. */
    public List<Destination> swept(@Nullable SinkRecord record) {
        return record == null ? List.of() : sink.mirrors(record);
    }

    private List<RenderedRow> render(TableRows.Batch batch, Op op, Moment moment, RecordPath.Place place) {
        List<SourceRecord> records = batch.records(op, moment);
        List<RenderedRow> renderings = new ArrayList<>(records.size());
        for (int i = 0; i < records.size(); i++) {
            renderings.add(render(batch.key(i), records.get(i), place));
        }
        return renderings;
    }

    private RenderedRow render(String key, SourceRecord made, RecordPath.Place place) {
        try {
            SinkRecord record = source.path().carry(made, place);
            return new RenderedRow(key, record, record == null ? List.of() : documents(record), null);
        } catch (PipelineStepException e) {
            return new RenderedRow(key, null, List.of(), e.getMessage());
        } catch (DataException e) {
            return new RenderedRow(key, null, List.of(), "the sink: " + e.getMessage());
        }
    }

    private static List<DocumentAddress> addresses(List<RenderedRow> rows) {
        return rows.stream()
                .flatMap(row -> row.documents().stream())
                .map(PreviewDocument::address)
                .toList();
    }

    /** Any seq will do here, since it goes only into a document's origin, which is not compared. */
    private List<PreviewDocument> documents(SinkRecord record) {
        return source.path().isPlain()
                ? sink.documents(record, new SeqStamp(rows.origin(), 1, 1))
                : sink.documents(record);
    }
}
