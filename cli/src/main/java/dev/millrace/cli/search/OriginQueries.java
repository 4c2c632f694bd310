package dev.millrace.cli.search;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.OriginField;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Builds queries on {@code _origin}, the field in which the sink notes where a document came from. */
public final class OriginQueries {
    /** The field in which each shard numbers its writes. */
    public static final String SEQ_NO = "_seq_no";

    public static final String SEQ = OriginField.path(OriginField.SEQ);

    private OriginQueries() {}

    /** Matches the documents that the sink has written for one table through one target. */
    public static Object of(Destination destination) {
        String via = destination.via();
        return all(
                ofTables(List.of(destination.table())),
                via == null ? not(hasOrigin(OriginField.VIA)) : originIn(OriginField.VIA, List.of(via)));
    }

    public static Object ofTables(Collection<String> tables) {
        return originIn(OriginField.TABLE, tables);
    }

    public static Object originIn(String part, Collection<?> values) {
        String field = OriginField.path(part);
        return values.size() == 1
                ? Map.of("term", Map.of(field, values.iterator().next()))
                : Map.of("terms", Map.of(field, values));
    }

    public static Object hasOrigin(String part) {
        return Map.of("exists", Map.of("field", OriginField.path(part)));
    }

    /** {@code relation} is an operator such as {@code lt}. */
    public static Object range(String field, String relation, long bound) {
        return Map.of("range", Map.of(field, Map.of(relation, bound)));
    }

    public static Object all(Object... queries) {
        return Map.of("bool", Map.of("filter", List.of(queries)));
    }

    public static Object not(Object query) {
        return Map.of("bool", Map.of("must_not", query));
    }
}
