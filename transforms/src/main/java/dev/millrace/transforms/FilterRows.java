package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.OldImage;
import dev.millrace.core.Op;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.Row;
import dev.millrace.core.RowType;
import dev.millrace.core.SchemaCache;
import dev.millrace.core.SeqStamp;
import dev.millrace.transforms.value.CelCondition;
import dev.millrace.transforms.value.InvalidRowException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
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
        Object before = OldImage.of(record);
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
        if (before == null && after == null && record.key() == null) {
            return null; // Nothing names a row to delete.
        }
        // On a sink no other consumer follows, and the readers of other programs' records know no such image.
        if (before == null
                && record instanceof SourceRecord
                && record.value() instanceof Struct change
                && SeqStamp.of(record) != null) {
            edits.put(
                    Envelope.BEFORE,
                    OldImage.ofKey(change.schema().field(Envelope.BEFORE).schema(), record.key()));
            Headers headers = record.headers().duplicate();
            OldImage.markKeyOnly(headers);
            return withValue(record, edited(change, edits, types), headers);
        }
        return withValue(record, edited(record.value(), edits, types));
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
