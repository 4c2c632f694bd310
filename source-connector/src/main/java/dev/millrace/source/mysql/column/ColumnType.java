package dev.millrace.source.mysql.column;

import dev.millrace.core.ValueKind;
import java.io.IOException;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Turns one type's values into JSON, the same from the binlog and from a SELECT. See {@link ColumnTypes} to add one.
 */
public interface ColumnType {
    /** The kind of value that a record holds for this type, from which the sink derives its mapping. */
    ValueKind kind();

    default SchemaBuilder schema() {
        return kind().builder();
    }

    /** Whether a table map may describe a column of this type in this way. */
    boolean fits(BinlogType storage);

    /** The same for a column that was widened to this type after the map was written. */
    default boolean fitsNarrower(BinlogType storage) {
        return fits(storage);
    }

    /** Returns the bytes of each stored value, if the values have no length prefix. */
    default int width(BinlogType storage) {
        return storage.width();
    }

    /** Writes a value of a row image, given without its length prefix. */
    void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) throws IOException;

    /** Returns the SQL expression whose result {@link #writeSelected} takes. */
    default String select(String column) {
        return column;
    }

    void writeSelected(byte[] value, ValueWriter out) throws IOException;

    /** Returns the labels of an ENUM or a SET if SHOW CREATE TABLE may print some of them alike, or else "". */
    default String lookAlikeLabels() {
        return "";
    }

    /** Returns the form that this type takes in a key, or null if it cannot be in one. */
    default @Nullable KeyType asKey() {
        return null;
    }
}
