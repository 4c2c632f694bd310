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

/** The embedded rows of one batch of roots. It splices their JSON into documents without parsing any. */
final class DocumentAssembler {
    private static final byte[] NULL = "null".getBytes(US_ASCII);
    /** What a row's objects take beside its bytes. */
    private static final int ROW_OVERHEAD = 150;

    private final Map<EmbeddedField, Map<RowKey, Map<RowKey, RowImage>>> rows = new HashMap<>();
    private final ByteArrayBuilder out = new ByteArrayBuilder();
    private long jsonBytes;
    private long heapBytes;

    /** A row comes once for each way that leads to it, and keeps the place of its first coming. */
    void add(EmbeddedField embedding, RowKey owner, RowImage row) {
        rows.computeIfAbsent(embedding, unused -> new HashMap<>())
                .computeIfAbsent(owner, unused -> new LinkedHashMap<>(2))
                .put(row.key(), row);
        int length = row.json() == null ? 0 : row.json().length - embedding.valueAt;
        jsonBytes += length;
        heapBytes += length + ROW_OVERHEAD;
    }

    /** The documents will take at least this much. */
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
        for (EmbeddedField embedding : embeds) {
            if (!empty) {
                out.append(',');
            }
            empty = false;
            out.write(embedding.label);
            field(embedding, rows.getOrDefault(embedding, Map.of()).getOrDefault(row.key(), Map.of()));
        }
        out.append('}');
    }

    private void field(EmbeddedField embedding, Map<RowKey, RowImage> matches) {
        // Without a snapshot, a row can go between the query for the order and the one for its JSON.
        List<RowImage> found =
                matches.values().stream().filter(row -> row.json() != null).toList();
        if (embedding.isArray) {
            out.append('[');
            for (int i = 0; i < found.size(); i++) {
                if (i > 0) {
                    out.append(',');
                }
                item(embedding, found.get(i));
            }
            out.append(']');
        } else if (found.isEmpty()) {
            out.write(NULL);
        } else {
            item(embedding, found.get(0));
        }
    }

    private void item(EmbeddedField embedding, RowImage row) {
        if (embedding.valueAt == 0) {
            object(row, embedding.embeds);
        } else {
            byte[] json = Objects.requireNonNull(row.json());
            out.write(json, embedding.valueAt, json.length - embedding.valueAt - 1);
        }
    }
}
