package dev.millrace.source.emit;

import dev.millrace.core.SeqStamp;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Reads an offset of any source. Users may have edited it, so a field that it lacks reads as "", 0 or false. */
public record StoredOffset(Map<String, ?> fields) {
    public static final long CURRENT_VERSION = 1;
    public static final String VERSION = "version";
    /** A seq above that of every record so far. */
    public static final String SEQ = "seq";
    /** When the offset was taken, by the worker's clock. */
    public static final String MILLIS = "ts_ms";
    /** A digest of the reread settings that have been acted on. */
    public static final String REREAD = "reread";

    public static final String HIDDEN_COLUMNS = "hidden_columns";

    /** Allows for a worker whose clock is a few seconds behind that of the one that stored the offset. */
    private static final long SEQ_MARGIN = 1_000_000_000;

    /** Refuses an offset of a later release. */
    public static StoredOffset of(@Nullable Map<String, ?> stored) {
        StoredOffset offset = new StoredOffset(stored == null ? Map.of() : stored);
        if (offset.number(VERSION) > CURRENT_VERSION) {
            throw unusable("a later release wrote it; install that release again");
        }
        return offset;
    }

    public static ConnectException unusable(String why) {
        return new ConnectException(
                "The offset cannot be used: " + why + ". Correct it, or delete it to load everything again.");
    }

    /**
     * The lowest seq at which a run may begin after an offset, in case the server's clock is behind. It rises by one
     * record each microsecond, faster than a task emits, so it also outranks records sent after the offset was stored.
     */
    public static long seqFloor(long storedSeq, long storedMillis, long nowMillis) {
        long elapsedMicros = Math.max(0, nowMillis - storedMillis) * 1000;
        return storedSeq == 0 ? 0 : storedSeq + SEQ_MARGIN + elapsedMicros * SeqStamp.SEQ_STEP;
    }

    public String text(String name) {
        return Objects.toString(fields.get(name), "").strip();
    }

    public boolean flag(String name) {
        return Boolean.parseBoolean(text(name));
    }

    public long number(String name) {
        try {
            return text(name).isEmpty() ? 0 : Long.parseLong(text(name));
        } catch (NumberFormatException e) {
            throw unusable("its " + name + " must be a whole number");
        }
    }

    public StoredOffset with(String name, Object value) {
        Map<String, Object> changed = new LinkedHashMap<>(fields);
        changed.put(name, value);
        return new StoredOffset(changed);
    }
}
