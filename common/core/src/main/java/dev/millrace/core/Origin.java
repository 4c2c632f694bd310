package dev.millrace.core;

/**
 * Where a row comes from. A sweep removes the documents of one origin.
 *
 * @param name the source's {@code topic.prefix}
 */
public record Origin(String name, String db, String table) {
    @Override
    public String toString() {
        return name + "." + db + "." + table;
    }
}
