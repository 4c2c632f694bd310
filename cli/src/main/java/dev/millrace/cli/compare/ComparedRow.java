package dev.millrace.cli.compare;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One key of a table, with what MySQL, the pipeline and the index have for it.
 *
 * @param values the row as the source reads it, or null if it has none
 * @param rejection why the pipeline fails on the row, or null
 */
public record ComparedRow(
        String key, @Nullable JsonNode values, @Nullable String rejection, List<ComparedDocument> documents) {
    public boolean agrees() {
        return rejection == null && documents.stream().allMatch(ComparedDocument::agrees);
    }

    /** The documents' versions, which change with each write. */
    public List<Long> versions() {
        return documents.stream()
                .map(one -> one.found() == null ? -1 : one.found().version())
                .toList();
    }
}
