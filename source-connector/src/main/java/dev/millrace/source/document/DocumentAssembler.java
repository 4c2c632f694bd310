package dev.millrace.source.document;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.table.RowImage;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Collects the embedded rows of one batch of root rows, and splices their JSON into documents without parsing it. */
final class DocumentAssembler {
    private static final byte[] NULL = "null".getBytes(US_ASCII);
    /** The memory that a row takes besides its JSON. */
    private static final int ROW_OVERHEAD = 150;

    private final Map<EmbeddedField, Map<RowKey, Map<RowKey, RowImage>>> rows = new HashMap<>();
    private final ByteArrayBuilder out = new ByteArrayBuilder();
    private long jsonBytes;
    private long heapBytes;

    /** A row arrives once for each join path to it, and keeps the position of its first arrival. */
    void add(EmbeddedField embedded, RowKey owner, RowImage row) {
        rows.computeIfAbsent(embedded, unused -> new HashMap<>())
                .computeIfAbsent(owner, unused -> new LinkedHashMap<>(2))
                .put(row.key(), row);
        int length = row.json() == null ? 0 : row.json().length - embedded.valueAt;
        jsonBytes += length;
        heapBytes += length + ROW_OVERHEAD;
    }

    /** Returns a lower bound for the documents' size. */
    long jsonBytes() {
        return jsonBytes;
    }

    long heapBytes() {
        return heapBytes;
    }

    RowImage document(RowImage root, List<EmbeddedField> embeds) {
        out.reset();
        object(root, embeds);
        return new RowImage(root.key(), out.toByteArray());
    }

    private void object(RowImage row, List<EmbeddedField> embeds) {
        byte[] json = Objects.requireNonNull(row.json());
        out.write(json, 0, json.length - 1);
        boolean empty = json.length == "{}".length();
        for (EmbeddedField embedded : embeds) {
            if (!empty) {
                out.append(',');
            }
            empty = false;
            out.write(embedded.label);
            field(embedded, rows.getOrDefault(embedded, Map.of()).getOrDefault(row.key(), Map.of()));
        }
        out.append('}');
    }

    private void field(EmbeddedField embedded, Map<RowKey, RowImage> matches) {
        // Without a snapshot, a row can go between the query for the order and the one for its JSON.
        List<RowImage> found =
                matches.values().stream().filter(row -> row.json() != null).toList();
        if (embedded.isArray) {
            out.append('[');
            for (int i = 0; i < found.size(); i++) {
                if (i > 0) {
                    out.append(',');
                }
                item(embedded, found.get(i));
            }
            out.append(']');
        } else if (found.isEmpty()) {
            out.write(NULL);
        } else {
            item(embedded, found.get(0));
        }
    }

    private void item(EmbeddedField embedded, RowImage row) {
        if (embedded.valueAt == 0) {
            object(row, embedded.embeds);
        } else {
            byte[] json = Objects.requireNonNull(row.json());
            out.write(json, embedded.valueAt, json.length - embedded.valueAt - 1);
        }
    }
}
