package dev.millrace.transforms.value;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.UnsignedLong;
import dev.cel.common.values.NullValue;
import dev.millrace.core.Row;
import dev.millrace.core.ValueKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Converts Connect's values to CEL's. Objects and arrays are views, so only what a condition reads is converted. */
final class CelValues {
    private CelValues() {}

    @SuppressWarnings("JavaUtilDate") // Connect's logical types are made of it.
    static Object of(@Nullable Schema schema, @Nullable Object value) {
        if (value == null) {
            return NullValue.NULL_VALUE;
        } else if (value instanceof String text) {
            return schema == null ? text : ofText(ValueKind.of(schema), text);
        } else if (value instanceof Number number) {
            return ofNumber(number);
        } else if (value instanceof Struct struct) {
            return Maps.transformValues(
                    Maps.uniqueIndex(struct.schema().fields(), Field::name),
                    field -> of(field.schema(), Row.valueOf(struct, field)));
        } else if (value instanceof Map<?, ?> map) {
            return Maps.transformValues(map, item -> of(schema == null ? null : schema.valueSchema(), item));
        } else if (value instanceof List<?> list) {
            return Lists.transform(list, item -> of(schema == null ? null : schema.valueSchema(), item));
        }
        return value instanceof Boolean ? value : FieldValues.textOf(schema).apply(value);
    }

    private static Object ofText(ValueKind kind, String text) {
        return switch (kind) {
            case UINT64, DECIMAL, JSON, GEOMETRY -> of(null, FieldValues.parseJson(text));
            default -> text;
        };
    }

    private static Object ofNumber(Number number) {
        if (number instanceof BigInteger whole && whole.bitLength() >= Long.SIZE) {
            return whole.signum() > 0 && whole.bitLength() == Long.SIZE
                    ? UnsignedLong.valueOf(whole)
                    : whole.doubleValue();
        } else if (number instanceof Float) {
            return Double.valueOf(number.toString()); // A FLOAT that reads 0.1 must equal 0.1.
        } else if (number instanceof Double || number instanceof BigDecimal) {
            return number.doubleValue();
        }
        return number.longValue();
    }
}
