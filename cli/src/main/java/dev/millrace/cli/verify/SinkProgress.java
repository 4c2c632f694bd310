package dev.millrace.cli.verify;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.verify.index.IndexReader;
import dev.millrace.cli.verify.index.OriginQueries;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.OriginField;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What an index shows of the sink's way through the records before {@code seq}. Connect does not tell a sink's lag. */
record SinkProgress(IndexReader index, Destination destination, long seq) {
    private static final String SEQ = OriginField.path(OriginField.SEQ);

    /** Whether a later record has come through each Kafka partition that the table's documents came through. */
    boolean areOvertaken() {
        index.refresh(destination.indices());
        List<Integer> overtaken = new ArrayList<>();
        while (true) {
            Object others = OriginQueries.all(
                    OriginQueries.of(destination),
                    OriginQueries.not(OriginQueries.originIn(OriginField.PARTITION, overtaken)));
            JsonNode later = partitionOfAny(OriginQueries.all(others, OriginQueries.range(SEQ, "gte", seq)));
            if (!later.isInt() || overtaken.contains(later.intValue())) {
                return !overtaken.isEmpty() && partitionOfAny(others).isMissingNode();
            }
            overtaken.add(later.intValue());
        }
    }

    /** A figure that rises when one of those records is written, and at no other time. */
    double tally() {
        index.refresh(destination.indices());
        Object earlier = OriginQueries.all(OriginQueries.of(destination), OriginQueries.range(SEQ, "lt", seq));
        return index.search(destination.indices(), OriginQueries.overSeqNo("sum", earlier))
                .at("/aggregations/it/value")
                .asDouble();
    }

    private JsonNode partitionOfAny(Object query) {
        return index.search(
                        destination.indices(),
                        Map.of("query", query, "size", 1, "terminate_after", 1, "_source", OriginField.NAME))
                .at("/hits/hits/0/_source")
                .path(OriginField.NAME)
                .path(OriginField.PARTITION);
    }
}
