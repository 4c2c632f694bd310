package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import dev.millrace.core.Row;
import dev.millrace.core.RowType;
import dev.millrace.core.SchemaCache;
import dev.millrace.core.ValueKind;
import dev.millrace.transforms.FieldList.Slot;
import dev.millrace.transforms.value.FieldConversion;
import dev.millrace.transforms.value.FieldValues;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Applies a rule to structs, maps and JSON objects, and keeps a plan for each shape. Not thread-safe. */
final class RulePlanner implements FieldConversion.Planner {
    private static final FieldConversion UNCHANGED = new FieldConversion(null, value -> value);

    private final FieldRule rule;
    private final Function<Schema, Map<String, String>> parameters;
    private final SchemaCache<FieldConversion> bySchema =
            new SchemaCache<>(schema -> Objects.requireNonNullElse(planStruct(schema), UNCHANGED));
    private Object[] lastKeys = {};
    private Slot[] lastSlots = {};

    RulePlanner(FieldRule rule) {
        this(rule, input -> Map.of());
    }

    /** {@code parameters} gives those that an edited schema gains. */
    RulePlanner(FieldRule rule, Function<Schema, Map<String, String>> parameters) {
        this.rule = rule;
        this.parameters = parameters;
    }

    /** Returns the same struct if the rule does not concern it. */
    @Nullable
    Object apply(Object value) {
        if (value instanceof Struct struct) {
            return bySchema.get(struct.schema()).apply(struct);
        }
        return value instanceof Map<?, ?> map ? applyToMap(map) : value;
    }

    @Override
    public @Nullable FieldConversion plan(@Nullable Schema input) {
        if (input == null) {
            return new FieldConversion(null, this::apply);
        } else if (input.type() == Schema.Type.STRUCT) {
            return planStruct(input);
        }
        // The values of a Connect map share one type, which a rule may break, so the map becomes JSON.
        return ValueKind.of(input) == ValueKind.JSON || input.type() == Schema.Type.MAP ? planJson(input) : null;
    }

    private FieldConversion planJson(Schema input) {
        Function<Object, String> json =
                ValueKind.of(input) == ValueKind.JSON ? String.class::cast : FieldValues.textOf(input);
        FieldConversion untyped = Objects.requireNonNull(throughArrays().plan(null));
        return FieldConversion.of(
                input,
                ValueKind.JSON.builder(),
                value -> FieldValues.printJson(untyped.apply(FieldValues.parseJson(json.apply(value)))));
    }

    /** Returns the schema that the rule gives to structs of this one. */
    static Schema schemaAfter(FieldRule rule, Schema input) {
        FieldList list = edited(rule, input);
        return list.isEdited() ? schemaLike(input, list.slots(), Map.of()) : input;
    }

    private static FieldList edited(FieldRule rule, Schema input) {
        FieldList list = new FieldList();
        input.fields().forEach(field -> list.add(field.name(), field.schema()));
        rule.applyTo(list);
        return list;
    }

    private @Nullable FieldConversion planStruct(Schema input) {
        FieldList list = edited(rule, input);
        if (!list.isEdited()) {
            return null;
        }
        Field[] fields = input.fields().toArray(Field[]::new);
        Slot[] slots = list.slots();
        RowType output = new RowType(schemaLike(input, slots, parameters.apply(input)));
        // An envelope is not spliced: it holds its images as values, and each image has JSON of its own.
        JsonSplicer splicer = Envelope.is(input) ? null : new JsonSplicer(input, slots, output);
        return new FieldConversion(output.schema(), value -> {
            Row spliced = splicer != null && value instanceof Row row ? splicer.apply(row) : null;
            if (spliced != null) {
                return spliced;
            }
            @Nullable Object[] originals = new Object[fields.length];
            for (int i = 0; i < fields.length; i++) {
                originals[i] = Row.valueOf((Struct) value, fields[i]);
            }
            @Nullable Object[] results = new Object[slots.length];
            for (int i = 0; i < slots.length; i++) {
                results[i] = slots[i].getter().get(originals);
            }
            return output.fromValues(results);
        });
    }

    private Map<String, @Nullable Object> applyToMap(Map<?, ?> map) {
        Object[] keys = map.keySet().toArray();
        if (!Arrays.equals(keys, lastKeys)) {
            FieldList list = new FieldList();
            Arrays.stream(keys).forEach(key -> list.add(String.valueOf(key), null));
            rule.applyTo(list);
            lastSlots = list.slots();
            lastKeys = keys;
        }
        Object[] originals = map.values().toArray();
        Map<String, @Nullable Object> result = new LinkedHashMap<>(2 * lastSlots.length);
        for (Slot slot : lastSlots) {
            result.put(slot.name(), slot.getter().get(originals));
        }
        return result;
    }

    private static Schema schemaLike(Schema input, Slot[] slots, Map<String, String> parameters) {
        // A point whose fields were edited must not be mapped as a point.
        String name = ValueKind.of(input) == ValueKind.STRUCT ? input.name() : null;
        SchemaBuilder struct =
                SchemaBuilder.struct().name(name).version(input.version()).doc(input.doc());
        if (input.parameters() != null) {
            struct.parameters(input.parameters());
        }
        struct.parameters(parameters);
        for (Slot slot : slots) {
            struct.field(slot.name(), slot.schema());
        }
        return (input.isOptional() ? struct.optional() : struct).build();
    }
}
