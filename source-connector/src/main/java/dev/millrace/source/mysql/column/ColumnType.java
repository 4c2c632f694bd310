package dev.millrace.source.mysql.column;

import dev.millrace.core.ValueKind;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** One type of column: how its values become JSON, from the binlog and from a SELECT alike. Immutable. */
public interface ColumnType {
    /** The kind of value that a record holds for this type, from which the sink derives its mapping. */
    ValueKind kind();

    default SchemaBuilder schema() {
        return kind().builder();
    }

    /** Whether a table map may describe a column of this type in this way. */
    boolean fits(BinlogType storage);

    /** The bytes of each stored value, for a storage that has no length prefix. */
    default int width(BinlogType storage) {
        return storage.width();
    }

    /** Writes a value of a row image, given without its length prefix. */
    void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) throws IOException;

    /** The SQL expression whose result {@link #writeSelected} takes. */
    default String select(String column) {
        return "CAST(" + column + " AS BINARY)";
    }

    default byte @Nullable [] fetch(ResultSet row, int index) throws SQLException {
        return row.getBytes(index);
    }

    void writeSelected(byte[] value, ValueWriter out) throws IOException;

    /** This type as part of a key; null if it cannot be one. */
    default @Nullable KeyType asKey() {
        return null;
    }
}
