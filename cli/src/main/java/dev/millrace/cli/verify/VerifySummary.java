package dev.millrace.cli.verify;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A verification in figures.
 *
 * @param doubt why the differences may be changes that are still on their way, or null if they are proven
 * @param idle what is wrong with each connector that does not run
 * @param refusals for each table or source that was not verified, the reason
 * @param notes what else was left out
 */
public record VerifySummary(
        Map<String, Table> tables,
        @Nullable String doubt,
        List<String> idle,
        Map<String, String> refusals,
        List<String> notes) {
    /** {@code differences} has every kind. */
    public record Table(long rows, Map<DifferenceKind, Long> differences) {}

    @JsonProperty
    public long rows() {
        return tables.values().stream().mapToLong(Table::rows).sum();
    }

    @JsonProperty
    public long differences() {
        return Stream.of(DifferenceKind.values()).mapToLong(this::count).sum();
    }

    public long count(DifferenceKind kind) {
        return tables.values().stream()
                .mapToLong(table -> table.differences().getOrDefault(kind, 0L))
                .sum();
    }
}
