package dev.millrace.cli.preview;

import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.core.Op;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.sink.api.PreviewDocument;
import dev.millrace.sink.api.SinkPreview;
import dev.millrace.sink.api.TablePlacement;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.source.api.TableRows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A table, and the way of its rows through the pipeline. */
public record PipelineTable(PipelineSource source, TableRows rows, SinkPreview sink) {
    /** Far enough to change every part of a date. */
    private static final long LONG_AGO_MILLIS =
            Duration.ofDays(400).plusSeconds(3661).toMillis();

    /** Its origin, such as {@code main.shop.orders}. */
    public String name() {
        return rows.origin().toString();
    }

    /** Where the sink puts this table. The documents' shapes are known only if no transform or converter changes them. */
    public List<TablePlacement> placements() {
        SinkRecord marker = source.transit().carry(rows.marker());
        Schema row = source.transit().isPlain() ? rows.rowSchema() : null;
        return marker == null ? List.of() : sink.placements(marker.topic(), rows.origin(), row);
    }

    public List<RenderedRow> render(TableRows.Batch batch) {
        long now = System.currentTimeMillis();
        return render(batch, Op.READ, Moment.outsideTheLog(now), new RecordPath.Place(0, 0, now));
    }

    /** The same rows by another way and at another time. What comes out differently does not depend on the row. */
    public List<RenderedRow> renderOtherwise(TableRows.Batch batch) {
        Waiting.pause(Duration.ofMillis(2)); // For transforms that read the clock.
        long then = System.currentTimeMillis() - LONG_AGO_MILLIS;
        return render(
                batch, Op.CREATE, new Moment(then, "0-1-1", "binlog.000001", 4), new RecordPath.Place(1, 1, then));
    }

    /** Where the table's sweeps go. Empty if they do not get through. */
    public List<Destination> sweptByMarker() {
        try {
            return swept(source.transit().carry(rows.marker()));
        } catch (PipelineStepException | DataException e) {
            return List.of();
        }
    }

    /** Those destinations of a record's table that do not keep deleted rows. */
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
            SinkRecord record = source.transit().carry(made, place);
            return new RenderedRow(key, record, record == null ? List.of() : documents(record), null);
        } catch (PipelineStepException e) {
            return new RenderedRow(key, null, List.of(), e.getMessage());
        } catch (DataException e) {
            return new RenderedRow(key, null, List.of(), "the sink: " + e.getMessage());
        }
    }

    /** A seq goes only into a document's origin, which is not compared. */
    private List<PreviewDocument> documents(SinkRecord record) {
        return source.transit().isPlain()
                ? sink.documents(record, new SeqStamp(rows.origin(), 1, 1))
                : sink.documents(record);
    }
}
