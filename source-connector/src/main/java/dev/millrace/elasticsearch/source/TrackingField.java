package dev.millrace.elasticsearch.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.SettingException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The field by which an index is polled.
 *
 * @param type "" until a document has brought its mapping
 */
record TrackingField(String name, String type, String tiebreaker) {
    private static final Set<String> DATES = Set.of("date", "date_nanos");
    private static final Set<String> NUMBERS =
            Set.of("long", "unsigned_long", "integer", "short", "byte", "double", "float", "scaled_float");
    private static final int NANOS_PER_MILLI_DIGITS = 6;

    static TrackingField of(String index, String type, DocumentSelection selection) {
        String name = selection.trackingField();
        if (!type.isEmpty() && !DATES.contains(type) && !NUMBERS.contains(type)) {
            throw new SettingException(
                    DocumentSelection.TRACKING_FIELD,
                    "%s is mapped as %s in %s. Name a date or a number, or no field to go by _seq_no."
                            .formatted(name, type, index));
        }
        return new TrackingField(name, type, selection.tiebreaker());
    }

    boolean isMapped() {
        return !type.isEmpty();
    }

    boolean isDate() {
        return DATES.contains(type);
    }

    /** Sorts by this field and the tiebreaker. Of several values in one document, the highest counts. */
    List<?> sort(String order) {
        return List.of(Map.of(name, Map.of("order", order, "mode", "max")), Map.of(tiebreaker, order));
    }

    /** Converts a sort value to a number, or for a date to milliseconds. */
    BigDecimal valueOf(JsonNode sortValue) {
        return sortValue.decimalValue().movePointLeft(type.equals("date_nanos") ? NANOS_PER_MILLI_DIGITS : 0);
    }

    Map<String, ?> isPresent() {
        return Map.of("exists", Map.of("field", name));
    }

    Map<String, ?> isAtLeast(BigDecimal value) {
        Map<String, ?> bound = isDate()
                ? Map.of("gte", value.setScale(0, RoundingMode.FLOOR).toPlainString(), "format", "epoch_millis")
                : Map.of("gte", value);
        return isDate() && value.signum() < 0 ? isPresent() : Map.of("range", Map.of(name, bound));
    }
}
