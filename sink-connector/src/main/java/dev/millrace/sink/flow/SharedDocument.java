package dev.millrace.sink.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.millrace.core.Json;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.mapping.HeldFields;
import dev.millrace.sink.mapping.JsonFields;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A document in which each table has its own fields and its own order. Fields that no table lists are left as they are. */
public final class SharedDocument {
    /** The format of {@code _origin} in a shared document. */
    public static final int FORMAT = 2;

    private final Map<String, byte[]> fields;
    private final Map<String, DocumentPart> parts = new LinkedHashMap<>();

    /**
     * Opens a stored document.
     *
     * @param source null if the index has no such document
     * @param columns the top-level fields that the sink has mapped for columns, now or in the past
     */
    public SharedDocument(byte @Nullable [] source, long version, Set<String> columns) {
        fields = source == null ? new LinkedHashMap<>() : JsonFields.split(HeldFields.restore(source));
        byte[] stored = fields.remove(OriginField.NAME);
        if (stored != null) {
            JsonNode origin = JsonFields.parse(stored);
            // If a document that was written whole has been edited since, only the columns are known to be its table's.
            boolean isUnedited = origin.path(OriginField.SEQ).asLong() == version;
            List<String> own = fields.keySet().stream()
                    .filter(name -> isUnedited || columns.contains(name))
                    .toList();
            DocumentPart.allIn(origin, version, own).forEach(part -> parts.put(part.table(), part));
        }
    }

    /** Returns false if the document has this record, or a later one of its table. {@code row} is null for a delete. */
    public boolean write(RowWrite write, DocumentAddress address, byte @Nullable [] row) {
        String table = write.destination().table();
        DocumentPart old = parts.get(table);
        long version = write.version().number();
        SinkDocument document = write.document();
        if (old != null
                && (!write.version().beats(old.at(address))
                        || (document == null && !old.at(address).belongsTo(write)))) {
            return false;
        } else if (document == null || row == null) {
            replace(DocumentPart.gone(table, version, version), Map.of());
            return true;
        }
        Map<String, byte[]> values = JsonFields.split(row);
        replace(
                new DocumentPart(
                        table,
                        write.recordRef().partition().partition(),
                        document.seq(),
                        version,
                        write.row(),
                        write.destination().via(),
                        write.hash(),
                        List.copyOf(values.keySet())),
                values);
        return true;
    }

    /** Removes a part that was found earlier. Returns false if its table has written it again since. */
    public boolean remove(StoredDocument found) {
        DocumentPart part = parts.get(found.table());
        if (part == null || part.fields() == null || part.seq() != found.seq()) {
            return false;
        }
        replace(DocumentPart.gone(part.table(), part.seq(), part.version()), Map.of());
        return true;
    }

    public Collection<DocumentPart> parts() {
        return parts.values();
    }

    public boolean hasRows() {
        return !live().isEmpty();
    }

    /** {@code revision} is 0 unless the index is being rebuilt. */
    public byte[] source(long revision) {
        ObjectNode origin = Json.MAPPER.createObjectNode().put("version", FORMAT);
        for (DocumentPart part : live()) {
            origin.withArrayProperty(OriginField.TABLE).add(part.table());
            origin.withArrayProperty(OriginField.MARKS)
                    .add(OriginField.mark(OriginField.markPrefix(part.table(), OriginField.SEQ), part.seq()))
                    .add(OriginField.mark(
                            OriginField.markPrefix(part.table(), OriginField.PARTITION), part.partition()));
            if (part.row() != null) {
                origin.withArrayProperty(OriginField.ROW).add(part.row());
            }
            if (part.via() != null) {
                origin.withArrayProperty(OriginField.VIA).add(part.via());
            }
        }
        if (revision != 0) {
            origin.put(OriginField.REVISION, revision);
        }
        origin.putPOJO(OriginField.PARTS, parts.values()).putRawValue("guard", new RawValue(OriginField.GUARD_VALUE));
        Map<String, byte[]> whole = new LinkedHashMap<>(fields);
        whole.put(OriginField.NAME, origin.toString().getBytes(UTF_8));
        return JsonFields.join(whole);
    }

    /**
     * Returns the document as this table alone would have written it, or null if the table has no row in it.
     *
     * @param more the names of further fields to keep
     */
    public byte @Nullable [] sourceOf(String table, Collection<String> more) {
        DocumentPart part = parts.get(table);
        if (part == null || part.fields() == null) {
            return null;
        }
        Map<String, byte[]> own = new LinkedHashMap<>();
        Stream.concat(part.fields().stream(), more.stream())
                .filter(fields::containsKey)
                .forEach(name -> own.put(name, fields.get(name)));
        ObjectNode origin =
                Json.MAPPER.createObjectNode().put(OriginField.TABLE, table).put(OriginField.SEQ, part.seq());
        own.put(OriginField.NAME, origin.toString().getBytes(UTF_8));
        return JsonFields.join(own);
    }

    /** A field that another table lists too, such as the key, stays. */
    private void replace(DocumentPart part, Map<String, byte[]> values) {
        DocumentPart old = parts.put(part.table(), part);
        if (old != null && old.fields() != null) {
            Set<String> dropped = new HashSet<>(old.fields());
            live().forEach(other -> Objects.requireNonNull(other.fields()).forEach(dropped::remove));
            dropped.forEach(fields::remove);
        }
        fields.putAll(values);
    }

    private List<DocumentPart> live() {
        return parts.values().stream().filter(part -> part.fields() != null).toList();
    }
}
