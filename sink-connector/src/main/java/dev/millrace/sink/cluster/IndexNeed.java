package dev.millrace.sink.cluster;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkDocument;
import dev.millrace.sink.mapping.DocumentShape;
import org.jspecify.annotations.Nullable;

/**
 * What some documents ask of the index or alias that they go to.
 *
 * @param owner the table that must be alone in the index, or null
 * @param hasPasses whether the records are those of our own sources, which can send a table again
 */
record IndexNeed(
        String name,
        DocumentShape shape,
        Destination destination,
        @Nullable String owner,
        @Nullable String joinField,
        String topic,
        boolean hasPasses) {
    static IndexNeed of(String name, RowWrite write) {
        SinkDocument document = write.document();
        DocumentShape shape = document == null ? DocumentShape.UNKNOWN : document.shape();
        SinkDocument.Join join = document == null ? null : document.join();
        return new IndexNeed(
                name,
                shape,
                write.destination(),
                write.destination().owner(),
                join == null ? null : join.field(),
                write.recordRef().partition().topic(),
                write.version().isSeq());
    }

    IndexNeed withoutOwner() {
        return new IndexNeed(name, shape, destination, null, joinField, topic, hasPasses);
    }
}
