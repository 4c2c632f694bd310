package dev.millrace.source.table;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Envelope;
import dev.millrace.core.RowType;
import dev.millrace.source.server.TableId;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

public final class Table {
    public TableId id() {
        throw new UnsupportedOperationException();
    }

    public @Nullable String problem() {
        throw new UnsupportedOperationException();
    }

    public long fingerprint() {
        throw new UnsupportedOperationException();
    }

    public String topic() {
        throw new UnsupportedOperationException();
    }

    public Envelope envelope() {
        throw new UnsupportedOperationException();
    }

    public RowType rowType() {
        throw new UnsupportedOperationException();
    }

    public RowType keyType() {
        throw new UnsupportedOperationException();
    }

    public List<String> columnNames() {
        throw new UnsupportedOperationException();
    }

    public List<String> keyColumns() {
        throw new UnsupportedOperationException();
    }

    public Struct markerKey(String token) {
        throw new UnsupportedOperationException();
    }

    public boolean isWithNullColumns(Table older, Collection<String> added) {
        throw new UnsupportedOperationException();
    }

    public Table keyedBy(List<String> columns) {
        throw new UnsupportedOperationException();
    }

    public Optional<RowsDecoder> decoder(TableMap map) {
        throw new UnsupportedOperationException();
    }

    public Key parseKey(JsonNode key) {
        throw new UnsupportedOperationException();
    }
}
