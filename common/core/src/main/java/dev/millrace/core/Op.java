package dev.millrace.core;

/** The values of an envelope's {@code op}, as Debezium spells them. */
public enum Op {
    READ("r"),
    CREATE("c"),
    UPDATE("u"),
    DELETE("d"),
    /** A {@link Sweep} marker: neither image is there. */
    MARKER("m");

    private final String code;

    Op(String code) {
        this.code = code;
    }

    public String code() {
        return code;
    }
}
