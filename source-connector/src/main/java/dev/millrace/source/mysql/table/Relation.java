package dev.millrace.source.mysql.table;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.connection.TableId;
import org.apache.kafka.connect.errors.DataException;

/** Keyed rows that can be read again and sent: a table, or documents joined from several. Immutable. */
public interface Relation {
    TableId id();

    /** Returns a hash that is never 0. Equal ones mean the same events, cursors, keys and rows. */
    long schemaFingerprint();

    /** Returns a hash of that and of the source's transforms, which is what an offset stores. */
    long fingerprint();

    /** An offset of release 0.1 does not tell the transforms, so they count as unchanged. */
    default boolean isAsStored(long stored) {
        return stored == fingerprint() || stored == schemaFingerprint();
    }

    /** Returns what an offset stores so that a {@link Migration} can spare a pass, or "" if none can. */
    default String outline() {
        return "";
    }

    TopicSchema topicSchema();

    /**
     * Takes a key as an object of its fields, as an array of their values, or as the value of its only field.
     *
     * @throws DataException if no row could have it
     */
    RowKey parseKey(JsonNode given);
}
