package dev.millrace.sink.foreign;

import dev.millrace.core.RowType;
import dev.millrace.core.ValueKind;
import dev.millrace.sink.mapping.DefaultMappings;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Converts another tool's values to one of our schemas, which then decides their JSON and their mapping. */
record ValueConversion(Schema schema, Function<Object, @Nullable Object> function) {
    static ValueConversion none(Schema schema) {
        return new ValueConversion(schema, value -> value);
    }

    static ValueConversion to(ValueKind kind, Function<Object, @Nullable Object> function) {
        return new ValueConversion(kind.builder().optional().build(), function);
    }

    static ValueConversion toYear(Function<Object, @Nullable Object> function) {
        return new ValueConversion(
                SchemaBuilder.int16().name(DefaultMappings.YEAR).optional().build(), function);
    }

    static ValueConversion toLabels(Function<Object, @Nullable Object> function) {
        Schema label = ValueKind.KEYWORD.builder().build();
        return new ValueConversion(SchemaBuilder.array(label).optional().build(), function);
    }

    @Nullable
    Object apply(@Nullable Object value) {
        return value == null ? null : function.apply(value);
    }

    /** The conversions of a row's fields. */
    static final class Fields {
        private final List<ValueConversion> each;
        private final RowType type;

        Fields(List<String> names, List<ValueConversion> each) {
            this.each = each;
            SchemaBuilder row = SchemaBuilder.struct().optional();
            for (int i = 0; i < names.size(); i++) {
                row.field(names.get(i), each.get(i).schema());
            }
            type = new RowType(row.build());
        }

        Schema schema() {
            return type.schema();
        }

        Struct apply(IntFunction<@Nullable Object> fields) {
            @Nullable Object[] values = new Object[each.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = each.get(i).apply(fields.apply(i));
            }
            return type.fromValues(values);
        }
    }
}
