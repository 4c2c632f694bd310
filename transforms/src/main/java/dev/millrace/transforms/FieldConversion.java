package dev.millrace.transforms;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one schema become those of another.
 *
 * @param schema of the results; null where the values come without one
 */
record FieldConversion(@Nullable Schema schema, Step step) {
    interface Step {
        @Nullable
        Object apply(Object value, OnInvalid onInvalid);
    }

    /** Plans for the values of a schema, or for those without one. Null leaves them as they are. */
    interface Planner {
        @Nullable
        FieldConversion plan(@Nullable Schema input);

        /** Meets an invalid value of this field as the settings say. */
        default Planner guarding(FieldPath field) {
            return input -> {
                FieldConversion bare = plan(input);
                return bare == null
                        ? null
                        : new FieldConversion(bare.schema, (value, onInvalid) -> {
                            try {
                                return bare.apply(value, onInvalid);
                            } catch (InvalidRowException e) {
                                onInvalid.meet(field, e);
                                return null;
                            }
                        });
            };
        }

        /** Takes an array item by item. */
        default Planner throughArrays() {
            return input -> {
                if (input != null && input.type() == Schema.Type.ARRAY) {
                    FieldConversion item = throughArrays().plan(input.valueSchema());
                    return item == null ? null : of(input, SchemaBuilder.array(item.schema), item::applyToItems);
                }
                FieldConversion single = plan(input);
                return single == null || input != null ? single : new FieldConversion(null, single::applyThroughLists);
            };
        }
    }

    /** The results have a schema if the input has one, and may always be null. */
    static FieldConversion of(@Nullable Schema input, SchemaBuilder output, Step step) {
        return new FieldConversion(input == null ? null : output.optional().build(), step);
    }

    @Nullable
    Object apply(@Nullable Object value, OnInvalid onInvalid) {
        return value == null ? null : step.apply(value, onInvalid);
    }

    private List<@Nullable Object> applyToItems(Object list, OnInvalid onInvalid) {
        Collection<?> items = (Collection<?>) list;
        List<@Nullable Object> results = new ArrayList<>(items.size());
        for (Object item : items) {
            results.add(apply(item, onInvalid));
        }
        return results;
    }

    private @Nullable Object applyThroughLists(Object value, OnInvalid onInvalid) {
        return value instanceof Collection<?>
                ? new FieldConversion(null, this::applyThroughLists).applyToItems(value, onInvalid)
                : step.apply(value, onInvalid);
    }
}
