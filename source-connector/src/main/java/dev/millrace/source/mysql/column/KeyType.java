package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A type that renders no two values alike, so that a key's JSON leads back to its row. */
public interface KeyType extends ColumnType {
    /**
     * What a SELECT gives for the value that is rendered so.
     *
     * @throws IllegalArgumentException if there is no such value
     */
    byte[] parse(String rendered);

    /** A result of {@link #parse} in SQL. By default it is a number. */
    default String literal(byte[] value) {
        return new String(value, US_ASCII);
    }

    /** The same as a statement's parameter. Null if the driver would send no value that means exactly this one. */
    default @Nullable Object parameter(byte[] value) {
        return new BigDecimal(new String(value, US_ASCII));
    }

    /** What to compare a literal with. */
    default String operand(String column) {
        return column;
    }

    /** The condition that the column sorts after the value, or before it. {@code sql} gives what stands for a value. */
    default String beyond(String column, byte[] value, boolean after, Function<byte[], String> sql) {
        return operand(column) + (after ? " > " : " < ") + sql.apply(value);
    }

    @Override
    default @Nullable KeyType asKey() {
        return this;
    }

    /** A key type whose values stand in SQL as quoted ASCII text. */
    interface Quoted extends KeyType {
        @Override
        default String literal(byte[] value) {
            return "'" + parameter(value) + "'";
        }

        @Override
        default Object parameter(byte[] value) {
            return new String(value, US_ASCII);
        }
    }
}
