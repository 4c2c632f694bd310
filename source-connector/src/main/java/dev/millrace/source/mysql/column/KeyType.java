package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A type that can be in a key. It renders no two values alike, so that a key's JSON leads back to its row. */
public interface KeyType extends ColumnType {
    /**
     * Turns a value as it stands in a record's key back into what a SELECT gives.
     *
     * @throws IllegalArgumentException if there is no such value
     */
    byte[] parse(String rendered);

    /** By default a key is selected as bytes that no charset converts. Common types spare the server that cast. */
    @Override
    default String select(String column) {
        return "CAST(" + column + " AS BINARY)";
    }

    /** Writes a result of {@link #parse} as an SQL literal, by default a number. */
    default String literal(byte[] value) {
        return new String(value, US_ASCII);
    }

    /** Returns such a value as a statement's parameter, or null if the driver cannot send it exactly. */
    default @Nullable Object parameter(byte[] value) {
        return new BigDecimal(new String(value, US_ASCII));
    }

    /** Returns the expression that a literal is compared with. */
    default String operand(String column) {
        return column;
    }

    /** Returns the condition that the column sorts after the value, or before it. {@code sql} quotes a value. */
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
