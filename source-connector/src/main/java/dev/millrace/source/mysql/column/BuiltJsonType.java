package dev.millrace.source.mysql.column;

import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.millrace.core.Json;
import dev.millrace.core.ValueKind;
import java.io.IOException;
import org.apache.kafka.connect.data.SchemaBuilder;

/** The JSON that a statement builds with JSON_OBJECT and its like. No table has such a column. */
public record BuiltJsonType(JsonShape shape) implements ColumnType {
    static final ObjectReader READER = Json.MAPPER.reader().without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);

    @Override
    public ValueKind kind() {
        return ValueKind.of(schema());
    }

    @Override
    public SchemaBuilder schema() {
        return shape.schema();
    }

    @Override
    public boolean fits(BinlogType storage) {
        return false;
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        throw new IllegalArgumentException("it is never in the binlog");
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) throws IOException {
        shape.writeOrNull(READER.readTree(ValueBytes.wellFormed(value)), out);
    }
}
