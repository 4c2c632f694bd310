package dev.millrace.cli.compare;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.search.IndexedDocument;
import dev.millrace.sink.api.model.DocumentAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One document that a row should have or has.
 *
 * @param expected null if the row should have none here
 * @param found null if the index has none; of a shared document, only this table's part
 * @param fields those that differ, where there are both
 */
public record ComparedDocument(
        DocumentAddress address,
        @Nullable ObjectNode expected,
        @Nullable IndexedDocument found,
        List<String> fields) {
    public boolean isMissing() {
        return found == null;
    }

    public boolean agrees() {
        return expected != null && found != null && fields.isEmpty();
    }

    /** Whether all that differs are fields which another program has added. */
    public boolean isOnlyExtended() {
        return expected != null
                && found != null
                && !found.isUnedited(found.source())
                && fields.stream().noneMatch(expected::has);
    }
}
