package dev.millrace.source.poll.engine;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** The offset of one table or index, which users may have edited. What it lacks reads as "" or 0. */
public record StoredOffset(Map<String, ?> fields) {
    static final StoredOffset NONE = new StoredOffset(Map.of());
    static final long CURRENT_VERSION = 1;

    static final String VERSION = "version";
    static final String SEQ = "seq";
    static final String MILLIS = "ts_ms";
    static final String PARTITIONS = "partitions";
    static final String PASS_BELOW = "pass_below";
    static final String SWEEP_BELOW = "sweep_below";
    static final String SWEEPS = "sweeps";
    static final String IDENTITY = "identity";
    static final String PASS = "pass";
    static final String PASS_ROWS = "pass_rows";
    static final String PASS_ENDED = "pass_ended_ms";
    static final String GONE = "gone";
    /** The server on which the table was last seen. */
    static final String SERVER = "server_identity";
    /** True in the offset with which a load begins that reread.tables asked for. */
    static final String REQUESTED = "requested";

    static final String TROUBLE = "trouble";
    /** A digest of the reread settings that have been acted on. */
    static final String REREAD = "reread";

    static StoredOffset checked(@Nullable Map<String, ?> stored) {
        StoredOffset offset = stored == null ? NONE : new StoredOffset(stored);
        if (offset.number(VERSION) > CURRENT_VERSION) {
            throw unusable("a later release wrote it; install that release again");
        }
        for (String name : new String[] {SEQ, MILLIS, PARTITIONS, PASS_BELOW, SWEEP_BELOW, PASS_ROWS, PASS_ENDED}) {
            if (offset.number(name) < 0) {
                throw unusable("its " + name + " must not be negative");
            }
        }
        return offset;
    }

    public static ConnectException unusable(String why) {
        return new ConnectException(
                "The offset cannot be used: " + why + ". Correct it, or delete it to load everything again.");
    }

    public String text(String name) {
        return Objects.toString(fields.get(name), "").strip();
    }

    public boolean flag(String name) {
        return Boolean.parseBoolean(text(name));
    }

    long number(String name) {
        try {
            return text(name).isEmpty() ? 0 : Long.parseLong(text(name));
        } catch (NumberFormatException e) {
            throw unusable("its " + name + " must be a whole number");
        }
    }

    StoredOffset with(String name, Object value) {
        Map<String, Object> changed = new LinkedHashMap<>(fields);
        changed.put(name, value);
        return new StoredOffset(changed);
    }

    /** Whether its table was dropped, and nothing is owed for that any more. */
    boolean isOver() {
        return flag(GONE) && number(SWEEP_BELOW) == 0;
    }
}
