package dev.millrace.cli.deadletters;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.millrace.cli.compare.ComparedRow;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.search.IndexedDocument;
import dev.millrace.sink.api.model.OriginField;
import org.jspecify.annotations.Nullable;

/**
 * The latest dead letter of one row, or one whose row cannot be told.
 *
 * @param key the row's key as JSON, or null if it cannot be read
 * @param place the letter's topic, partition and offset
 * @param seq that of the rejected record, or 0
 * @param source its table, if the pipeline has that and the key fits it
 * @param row what a look at that table and the index has shown
 */
@JsonIgnoreProperties({"seq", "source", "row"})
public record DeadLetter(
        String table,
        @JsonRawValue @Nullable String key,
        String reason,
        long millis,
        String place,
        long seq,
        @Nullable PipelineTable source,
        @Nullable ComparedRow row) {
    /** Whether the row has since arrived, or has gone. Where that cannot be told, it has not. */
    @JsonProperty
    public boolean resolved() {
        return row != null
                && row.rejection() == null
                && row.documents().stream().allMatch(one -> one.agrees() || isNewer(one.found()));
    }

    DeadLetter with(ComparedRow compared) {
        return new DeadLetter(table, key, reason, millis, place, seq, source, compared);
    }

    /** A later change has got through, so any difference is not this letter's. */
    private boolean isNewer(@Nullable IndexedDocument found) {
        return found != null && found.origin().path(OriginField.SEQ).asLong() > seq;
    }
}
