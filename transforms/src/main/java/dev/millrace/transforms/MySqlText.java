package dev.millrace.transforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.ValueKind;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Both Logstash and go-mysql-elasticsearch write a SET and a binary column as the text that MySQL sends. */
final class MySqlText {
    private MySqlText() {}

    /** Null for a column of another type. */
    static @Nullable Function<Object, String> of(Schema column) {
        if (ValueKind.of(column) == ValueKind.BYTES) {
            return value -> UTF_8.decode(
                            value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : ((ByteBuffer) value).duplicate())
                    .toString();
        }
        boolean isSet =
                ValueKind.of(column) == ValueKind.ARRAY && ValueKind.of(column.valueSchema()) == ValueKind.KEYWORD;
        return isSet ? labels -> LogstashTemplate.textOf(labels, ",") : null;
    }

    static @Nullable FieldConversion plan(Schema column) {
        Function<Object, String> text = of(column);
        return text == null
                ? null
                : FieldConversion.of(column, ValueKind.STRING.builder(), (value, onInvalid) -> text.apply(value));
    }
}
