package dev.millrace.source.mysql.column;

import dev.millrace.core.Kind;
import org.apache.kafka.connect.data.SchemaBuilder;

/** Stands in for a type that cannot be rendered, so that the rest of its row can be. */
public record UnknownType() implements ColumnType {
    @Override
    public SchemaBuilder schema() {
        return Kind.BYTES.builder();
    }

    @Override
    public boolean fits(Storage storage) {
        return true;
    }

    @Override
    public void writeStored(Storage storage, byte[] data, int at, int length, Output out) {
        throw new IllegalArgumentException("a column's type is unknown");
    }

    @Override
    public void writeSelected(byte[] value, Output out) {
        throw new IllegalArgumentException("a column's type is unknown");
    }
}
