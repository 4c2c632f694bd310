package dev.millrace.transforms.value;

import dev.millrace.core.ValueKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one schema become those of another.
 *
 * @param schema the schema of the results, or null where the values come without one
 */
public record FieldConversion(@Nullable Schema schema, Step step) {
    /** Converts a value that is not null. */
    public interface Step {
        @Nullable
        Object apply(Object value);
    }

    /** Chooses the conversion for a schema, or for values without one. A null result leaves the values as they are. */
    public interface Planner {
        @Nullable
        FieldConversion plan(@Nullable Schema input);

        /** Returns a planner that turns an invalid value into null, unless the handler throws. */
        default Planner onInvalid(Consumer<InvalidRowException> handler) {
            return input -> {
                FieldConversion bare = plan(input);
                return bare == null ? null : new FieldConversion(bare.schema, value -> bare.tryApply(value, handler));
            };
        }

        /** Returns a planner that converts an array item by item. */
        default Planner throughArrays() {
            return input -> {
                if (input != null && input.type() == Schema.Type.ARRAY) {
                    FieldConversion item = throughArrays().plan(input.valueSchema());
                    return item == null
                            ? null
                            : of(input, SchemaBuilder.array(item.schema), list -> eachItem(list, item.step));
                }
                FieldConversion single = plan(input);
                return single == null || input != null ? single : new FieldConversion(null, single::applyThroughLists);
            };
        }
    }

    /** The results have a schema if the input has one, and may always be null. */
    public static FieldConversion of(@Nullable Schema input, SchemaBuilder output, Step step) {
        return new FieldConversion(input == null ? null : output.optional().build(), step);
    }

    /** Converts text, and leaves all other values as they are. Returns null for a column that cannot hold text. */
    public static @Nullable FieldConversion ofText(
            @Nullable Schema input, SchemaBuilder output, Function<String, @Nullable Object> step) {
        boolean mayBeText = input == null
                || Set.of(ValueKind.STRING, ValueKind.TEXT, ValueKind.KEYWORD).contains(ValueKind.of(input));
        return mayBeText ? of(input, output, value -> value instanceof String text ? step.apply(text) : value) : null;
    }

    public @Nullable Object apply(@Nullable Object value) {
        return value == null ? null : step.apply(value);
    }

    /** Returns a new list with the step's result for each item that is not null. */
    public static List<@Nullable Object> eachItem(Object list, Step step) {
        List<@Nullable Object> items = new ArrayList<>((Collection<?>) list);
        items.replaceAll(item -> item == null ? null : step.apply(item));
        return items;
    }

    private @Nullable Object tryApply(Object value, Consumer<InvalidRowException> handler) {
        try {
            return step.apply(value);
        } catch (InvalidRowException e) {
            handler.accept(e);
            return null;
        }
    }

    private @Nullable Object applyThroughLists(Object value) {
        return value instanceof Collection<?> ? eachItem(value, this::applyThroughLists) : step.apply(value);
    }
}
