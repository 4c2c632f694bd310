package dev.millrace.cli.verify.catchup;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.verify.index.Index;
import dev.millrace.cli.verify.index.Queries;
import dev.millrace.sink.flow.Destination;
import dev.millrace.sink.mapping.OriginField;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What an index shows of the sink's way through the records before {@code seq}. Connect does not tell a sink's lag. */
record Arrivals(Index index, Destination destination, long seq) {
    private static final String SEQ = OriginField.path(OriginField.SEQ);

    /** Whether a later record has come through each Kafka partition that the table's documents came through. */
    boolean areOvertaken() {
        index.refresh(destination.indices());
        List<Integer> overtaken = new ArrayList<>();
        while (true) {
            Object others = Queries.all(
                    Queries.of(destination), Queries.not(Queries.originIn(OriginField.PARTITION, overtaken)));
            JsonNode later = partitionOfAny(Queries.all(others, Queries.range(SEQ, "gte", seq)));
            if (!later.isInt() || overtaken.contains(later.intValue())) {
                return !overtaken.isEmpty() && partitionOfAny(others).isMissingNode();
            }
            overtaken.add(later.intValue());
        }
    }

    /** A figure that rises when one of those records is written, and at no other time. */
    double tally() {
        index.refresh(destination.indices());
        Object earlier = Queries.all(Queries.of(destination), Queries.range(SEQ, "lt", seq));
        return index.search(destination.indices(), Queries.overSeqNo("sum", earlier))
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
