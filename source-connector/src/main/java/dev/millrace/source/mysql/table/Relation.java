package dev.millrace.source.mysql.table;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.connection.TableId;
import org.apache.kafka.connect.errors.DataException;

/** Keyed rows that can be read again and sent: a table, or documents joined from several. Immutable. */
public interface Relation {
    TableId id();

    /** Returns a hash that is never 0. Equal fingerprints mean the same events, cursors, keys and documents. */
    long fingerprint();

    TopicSchema topicSchema();

    /**
     * Takes a key as an object of its fields, as an array of their values, or as the value of its only field.
     *
     * @throws DataException if no row could have it
     */
    RowKey parseKey(JsonNode given);
}
