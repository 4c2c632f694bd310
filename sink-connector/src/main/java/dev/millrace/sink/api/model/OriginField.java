package dev.millrace.sink.api.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.UUID;

/** The names in {@code _origin}, the field in which each document says where it came from. */
public final class OriginField {
    public static final String NAME = "_origin";
    public static final String TABLE = "table";
    public static final String PARTITION = "partition";
    public static final String SEQ = "seq";
    public static final String ROW = "row";
    public static final String VIA = "via";
    /** The hash of what was written, by which a pass finds that a document is right already. */
    public static final String HASH = "hash";

    /** The seq once more, as a doc value, which a search reads without unpacking the document. */
    public static final String SEQ_VALUE = "seq.value";

    /** The index's revision, in a document that is written during a rebuild. It is negated if fields are held back. */
    public static final String REVISION = "revision";
    /** The JSON text of the fields that only the index's successor can take. */
    public static final String HELD = "held";

    /** In a shared document, what each table has written. */
    public static final String PARTS = "parts";
    /** In a shared document, each table's seq and partition in a form that a search can tell from the other tables'. */
    public static final String MARKS = "marks";
    /**
     * The value of {@code guard}. No dynamic mapping accepts it. So when a write makes the cluster recreate a deleted index,
     * the write fails and leaves no guessed types behind.
     */
    public static final String GUARD_VALUE = "[0,{}]";

    private OriginField() {}

    /** The start of a table's marks for {@link #SEQ} or {@link #PARTITION}. It has only letters and digits. */
    public static String markPrefix(String table, String part) {
        return Long.toHexString(UUID.nameUUIDFromBytes(table.getBytes(UTF_8)).getMostSignificantBits())
                + part.charAt(0);
    }

    /** Marks with one prefix sort as their numbers do. */
    public static String mark(String prefix, long number) {
        String digits = Long.toString(Math.max(0, number));
        return prefix + "0".repeat(19 - digits.length()) + digits;
    }

    /** Matches the shared documents in which this table's seq or partition lies in a range, both ends included. */
    public static Object marked(String table, String part, long first, long last) {
        String prefix = markPrefix(table, part);
        return Map.of("range", Map.of(path(MARKS), Map.of("gte", mark(prefix, first), "lte", mark(prefix, last))));
    }

    public static String path(String part) {
        return NAME + "." + part;
    }

    /** Explains why two tables cannot share an index, and what to do. */
    public static String describeClash(String owner, String other) {
        return "It holds the documents of " + owner + ", which those of " + other + " could overwrite. Give each table"
                + " its own index, or set id: to ${table}:${key}, or to ${key} if no key is in both.";
    }
}
