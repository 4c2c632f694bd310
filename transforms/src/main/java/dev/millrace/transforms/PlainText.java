package dev.millrace.transforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.Kind;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Both Logstash and go-mysql-elasticsearch write a SET and a binary column as the text that MySQL sends. */
final class PlainText {
    private PlainText() {}

    /** Null for a column of another type. */
    static @Nullable Function<Object, String> of(Schema column) {
        if (Kind.of(column) == Kind.BYTES) {
            return value -> UTF_8.decode(
                            value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : ((ByteBuffer) value).duplicate())
                    .toString();
        }
        boolean isSet = Kind.of(column) == Kind.ARRAY && Kind.of(column.valueSchema()) == Kind.KEYWORD;
        return isSet ? labels -> Phrase.textOf(labels, ",") : null;
    }

    static @Nullable Conversion plan(Schema column) {
        Function<Object, String> text = of(column);
        return text == null
                ? null
                : Conversion.of(column, Kind.STRING.builder(), (value, onInvalid) -> text.apply(value));
    }
}
