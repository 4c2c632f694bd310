package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.Op;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.Row;
import dev.millrace.core.RowType;
import dev.millrace.core.SchemaCache;
import dev.millrace.transforms.value.CelCondition;
import dev.millrace.transforms.value.InvalidRowException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Lets only the rows that meet a condition into the index. Every other change becomes a delete and is not dropped: a
 * non-matching old image does not prove the document absent, since compaction or an overtaken re-read can lose the
 * change by which the row stopped matching.
 */
public final class FilterRows<R extends ConnectRecord<R>> extends RowTransform<R> {
    private static final String CONDITION = "condition";

    @Override
    void define(TransformSettings settings) {
        settings.required(
                CONDITION, CelCondition::new, "A CEL expression over `row`, such as `row.deleted_at == null`.");
    }

    @Override
    Action<R> action(ParsedSettings config) {
        CelCondition condition = new CelCondition(config.text(CONDITION));
        SchemaCache<RowType> types = new SchemaCache<>(RowType::new);
        return record -> {
            if (HeaderNames.isSignal(record)) {
                return record;
            } else if (Envelope.is(record.value())) {
                return filterChange(record, condition, types);
            } else if (condition.matches(record.value())) {
                return record;
            }
            return record.key() == null ? null : withValue(record, null);
        };
    }

    private @Nullable R filterChange(R record, CelCondition condition, SchemaCache<RowType> types) {
        Object before = Envelope.field(record.value(), Envelope.BEFORE);
        Object after = Envelope.field(record.value(), Envelope.AFTER);
        Map<String, @Nullable Object> edits = new HashMap<>();
        if (after != null && !condition.matches(after)) {
            edits.put(Envelope.AFTER, null);
            edits.put(Envelope.OP, Op.DELETE.code());
            after = null;
        }
        if (before != null && !matched(before, condition)) {
            edits.put(Envelope.BEFORE, null);
            before = null;
        }
        if (edits.isEmpty()) {
            return record;
        }
        boolean namesNoRow = before == null && after == null && record.key() == null;
        return namesNoRow ? null : withValue(record, edited(record.value(), edits, types));
    }

    /** An old image that cannot be tested does not match, since the change that corrects a bad row must get through. */
    private static boolean matched(Object before, CelCondition condition) {
        try {
            return condition.matches(before);
        } catch (InvalidRowException e) {
            return false;
        }
    }

    private static Object edited(Object change, Map<String, @Nullable Object> edits, SchemaCache<RowType> types) {
        if (change instanceof Struct struct) {
            return types.get(struct.schema())
                    .fromValues(struct.schema().fields().stream()
                            .map(field -> edits.getOrDefault(field.name(), Row.valueOf(struct, field)))
                            .toArray());
        }
        Map<Object, @Nullable Object> copy = new LinkedHashMap<>((Map<?, ?>) change);
        copy.putAll(edits);
        return copy;
    }
}
