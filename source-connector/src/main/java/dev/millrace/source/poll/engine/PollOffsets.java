package dev.millrace.source.poll.engine;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import dev.millrace.source.emit.StoredOffset;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields in the offset of a polled table or index, beside those of {@link StoredOffset} and its reader's cursors. */
public final class PollOffsets {
    /** The kind of pass that is running, or "". */
    public static final String PASS = "pass";

    static final String PASS_ROWS = "pass_rows";
    public static final String GONE = "gone";
    static final String TROUBLE = "trouble";
    static final String NAMES = "names";
    static final String PARTITIONS = "partitions";
    static final String PASS_BELOW = "pass_below";
    static final String PASS_ENDED = "pass_ended_ms";
    static final String SWEEP_BELOW = "sweep_below";
    static final String SWEEPS = "sweeps";
    static final String IDENTITY = "identity";
    /** The server on which the table was last seen. */
    static final String SERVER = "server_identity";
    /** True in the first offset of a load that reread.tables asked for. */
    static final String REQUESTED = "requested";

    private PollOffsets() {}

    static StoredOffset checked(@Nullable Map<String, ?> stored) {
        StoredOffset offset = StoredOffset.of(stored);
        for (String name : List.of(
                StoredOffset.SEQ, StoredOffset.MILLIS, PARTITIONS, PASS_BELOW, SWEEP_BELOW, PASS_ROWS, PASS_ENDED)) {
            if (offset.number(name) < 0) {
                throw StoredOffset.unusable("its " + name + " must not be negative");
            }
        }
        return offset;
    }

    /** Whether the table was dropped, and its sweep has been sent. */
    static boolean isOver(StoredOffset offset) {
        return offset.flag(GONE) && offset.number(SWEEP_BELOW) == 0;
    }

    /** The table names in the offset that {@link StoredTableList} writes. */
    public static List<String> namesIn(StoredOffset offset) {
        return readNames(offset.text(NAMES));
    }

    /** Makes one text of the names, since offsets and tasks' settings are flat. */
    static String writeNames(Collection<String> names) {
        return Json.MAPPER.valueToTree(names.stream().sorted().toList()).toString();
    }

    public static List<String> readNames(String text) {
        try {
            JsonNode names = Json.MAPPER.readTree(text);
            return names.valueStream().map(JsonNode::asText).toList();
        } catch (JsonProcessingException e) {
            throw StoredOffset.unusable("its names must be a JSON array");
        }
    }
}
