package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import dev.millrace.core.FieldSnapshot;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.NearestName;
import dev.millrace.core.Row;
import dev.millrace.core.SchemaCache;
import dev.millrace.transforms.value.InvalidRowException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Refuses rows whose schema shows that a field to hide was renamed or misspelt, or whose key holds a masked field. It
 * serves where the connector could not check that against the tables, as on a sink. Rows without a schema may leave out
 * any field, so they prove no rename. Not thread-safe.
 */
final class HiddenFieldWatch {
    private final HiddenFieldSettings hiding;
    private final List<String> paths;
    private final boolean isForOneTable;
    private final Map<String, FieldSnapshot> accepted = new HashMap<>();

    /** Each schema is judged once, since partitions deliver a table's old and new rows side by side. */
    private final SchemaCache<AtomicBoolean> isAccepted = new SchemaCache<>(schema -> new AtomicBoolean());

    private final SchemaCache<Optional<String>> maskedInKey =
            new SchemaCache<>(key -> firstMasked(key.fields().stream().map(Field::name)));

    HiddenFieldWatch(HiddenFieldSettings hiding, boolean isForOneTable) {
        this.hiding = hiding;
        this.isForOneTable = isForOneTable;
        paths = hiding.required().stream().map(FieldPath::toString).toList();
    }

    /** Throws {@link InvalidRowException} if the record would publish what should be hidden. */
    void check(ConnectRecord<?> record) {
        if (!hiding.mayBeInKey()) {
            checkKey(record);
        }
        // Millrace's own sources do the same from their offsets, and stop only the one table.
        if (paths.isEmpty()
                || !(record.value() instanceof Struct value)
                || (record instanceof SourceRecord && value instanceof Row)) {
            return;
        }
        Schema schema = value.schema();

        if (!isAccepted.get(schema).get()) {
            Schema row = Envelope.is(schema) ? schema.field(Envelope.AFTER).schema() : schema;
            judge(TransformScope.nameOf(record), row);
            isAccepted.get(schema).set(true);
        }
    }

    /** An {@link InvalidRowException} would be reported with the key, and so with the value to hide. */
    private void checkKey(ConnectRecord<?> record) {
        Optional<String> masked = record.key() instanceof Struct key
                ? maskedInKey.get(key.schema())
                : record.key() instanceof Map<?, ?> key ? firstMasked(key.keySet().stream()) : Optional.empty();
        if (masked.isPresent() && !HeaderNames.isSignal(record)) {
            throw new DataException(
                    "MaskFields: %s is in the key of %s, where it cannot be hidden. Give the records another key, or set %s to true."
                            .formatted(masked.get(), TransformScope.nameOf(record), MaskFields.ALLOW_KEY));
        }
    }

    private Optional<String> firstMasked(Stream<?> names) {
        return names.map(String::valueOf)
                .filter(name -> hiding.fields().stream()
                        .anyMatch(field ->
                                field.names().size() == 1 && field.name().equalsIgnoreCase(name)))
                .findFirst();
    }

    private void judge(String table, Schema row) {
        FieldSnapshot now = FieldSnapshot.of(row, this::leadsToHidden);
        if (now.fields().isEmpty()) {
            return; // The marker of a dropped table has no fields, and the table may come back.
        }
        List<FieldSnapshot.Rename> renames = now.renamesSince(accepted.getOrDefault(table, FieldSnapshot.EMPTY));
        if (!renames.isEmpty()) {
            throw refusal(renames.get(0).visible(), renames.get(0).hidden());
        }
        if (!accepted.containsKey(table)) {
            hiding.required().forEach(field -> checkPresence(field, row, now));
        }
        accepted.put(table, now.hidesAny() ? now : FieldSnapshot.EMPTY);
    }

    /** Where the transform serves several tables, a name that is like none of the row's may be meant for another table. */
    private void checkPresence(FieldPath wanted, Schema row, FieldSnapshot now) {
        String path = wanted.toString();
        if (now.names().stream().anyMatch(path::equalsIgnoreCase)) {
            return;
        }
        for (FieldSnapshot.Entry field : now.fields()) {
            if (!field.hidden() && NearestName.isTypo(path, field.name())) {
                throw refusal(field.name(), path);
            }
        }
        // This is how a rename looks after a restart, when the earlier schema is forgotten.
        if (isForOneTable && !HidingTransforms.mayHave(row, wanted.names())) {
            throw new InvalidRowException(
                    "has no field %s to hide. If it has another name now, list that in %s. If it is gone, remove it there, or set %s to true"
                            .formatted(path, hiding.setting(), HiddenFieldSettings.ALLOW_MISSING));
        }
    }

    private boolean leadsToHidden(String field) {
        String prefix = field + '.';
        return paths.stream().anyMatch(path -> (path + '.').regionMatches(true, 0, prefix, 0, prefix.length()));
    }

    private InvalidRowException refusal(String visible, String hidden) {
        return new InvalidRowException(
                "has a field %s that may be the hidden %s under another name. If it is, list it in %s. If it is not, leave the table out of the setting tables, or set %s to true"
                        .formatted(visible, hidden, hiding.setting(), HiddenFieldSettings.ALLOW_MISSING));
    }
}
