package dev.millrace.sink.api.model;

/** The names in {@code _origin}, the field in which each document says where it came from. */
public final class OriginField {
    public static final String NAME = "_origin";
    public static final String TABLE = "table";
    public static final String PARTITION = "partition";
    public static final String SEQ = "seq";
    public static final String ROW = "row";
    public static final String VIA = "via";
    /** The index's revision, in a document that is written during a rebuild. It is negated if fields are held back. */
    public static final String REVISION = "revision";
    /** The JSON text of the fields that only the index's successor can take. */
    public static final String HELD = "held";

    private OriginField() {}

    public static String path(String part) {
        return NAME + "." + part;
    }

    /** Explains why two tables cannot share an index, and what to do. */
    public static String describeClash(String owner, String other) {
        return "It holds the documents of " + owner + ", which those of " + other + " could overwrite. Give each table"
                + " its own index, or set id: to ${table}:${key}, or to ${key} if no key is in both.";
    }
}
