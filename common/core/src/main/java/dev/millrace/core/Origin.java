package dev.millrace.core;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a row comes from. A sweep removes the documents of one origin.
 *
 * @param name the source's {@code topic.prefix}
 * @param shard for documents that come from many sets of tables, the one that these come from; otherwise ""
 */
public record Origin(String name, String db, String table, String shard) {
    /** In the name of a shard's origin, this follows what all shards of the document share. */
    public static final String BEFORE_SHARD = " shard ";

    public Origin(String name, String db, String table) {
        this(name, db, table, "");
    }

    /** A shard's name has no database, since that may differ between the shards that fill one index. */
    /** The name that documents carry. It leaves out a blank part, such as the database of a joined document. */
    public String inDocuments() {
        return Stream.of(name, db, table).filter(part -> !part.isEmpty()).collect(Collectors.joining("."));
    }

    @Override
    public String toString() {
        return shard.isEmpty() ? name + "." + db + "." + table : name + "." + table + BEFORE_SHARD + shard;
    }
}
