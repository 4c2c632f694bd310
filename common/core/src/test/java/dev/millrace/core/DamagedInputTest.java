package dev.millrace.core;

import static dev.millrace.core.Samples.content;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Arrays;
import java.util.Random;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedInputTest {
    private static final byte[] DEBRIS = "{}[]\",:\\0-9.eE tn?\0".getBytes(UTF_8);

    private final MillraceConverter converter = new MillraceConverter();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INT8              | 128
            INT8              | -129
            INT16             | 32768
            INT32             | 1.5
            INT32             | 2147483648
            INT64             | 1e2
            INT64             | 9223372036854775808
            INT64             | "private"
            BOOLEAN           | 1
            FLOAT64           | "private"
            STRING            | {"private": 1}
            BYTES             | "private!"
            CONNECT_DECIMAL   | 1e99999999999
            CONNECT_DATE      | "private"
            CONNECT_DATE      | "+999999999-01-01"
            CONNECT_TIMESTAMP | "+999999999-01-01T00:00:00Z"
            GEO_POINT         | [1, 2]
            VECTOR            | [[1]]
            JSON              | private
            """)
    void aValueOfAnotherTypeIsRefusedAndNotQuoted(ValueKind kind, String json) {
        Schema schema = kind.builder().build();
        assertRefused(Message.of(schema, json));
        assertRefused(Message.of(SchemaBuilder.struct().field("a", schema).build(), "{\"a\":" + json + "}"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "{",
                "{\"a\":1",
                "{\"a\":1}}",
                "{\"a\":1} {}",
                "{\"a\":private}",
                "{\"a\":1e99999999999}",
                "\0{\0}"
            })
    void whatIsNotOneJsonValueIsRefusedWithOrWithoutTypes(String json) {
        assertRefused(Message.of(null, json));
        assertRefused(Message.of(
                SchemaBuilder.struct().field("a", Schema.INT32_SCHEMA).build(), json));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[1,2,3]",
                "[{}]",
                "[{\"key\":1}]",
                "[{\"value\":1,\"key\":2}]",
                "[{\"key\":1,\"value\":2,\"more\":3}]"
            })
    void aMapsEntriesAreAKeyAndThenAValue(String json) {
        assertRefused(Message.of(
                SchemaBuilder.map(Schema.INT32_SCHEMA, Schema.INT32_SCHEMA).build(), json));
    }

    @Test
    void aFieldThatTheTypesLackIsNamed() {
        assertThatThrownBy(() -> Message.of(SchemaBuilder.struct().build(), "{\"extra\":1}")
                        .readBy(converter))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("extra");
    }

    @Test
    void nestingWithoutEndIsRefused() {
        assertRefused(Message.of(null, "[".repeat(100_000)));
        assertRefused(
                new Message(("[1," + "{\"is\":\"array\",\"of\":".repeat(100_000)).getBytes(UTF_8), new byte[] {'1'}));
    }

    @Test
    void anyDamageGivesValuesOrADataException() {
        Samples samples = new Samples(2);
        int refused = 0;
        for (int round = 0; round < 20_000; round++) {
            Schema schema = samples.message();
            Message whole = Message.of(converter, schema, samples.value(schema));
            Message damaged =
                    switch (round % 4) {
                        case 0 -> new Message(damage(whole.types(), samples.random()), whole.body());
                        case 1 -> new Message(null, damage(whole.body(), samples.random()));
                        case 2 -> new Message(TypesHeader.write(samples.message()), whole.body());
                        default -> new Message(whole.types(), damage(whole.body(), samples.random()));
                    };
            Throwable thrown =
                    catchThrowable(() -> content(damaged.readBy(converter).value()));
            if (thrown != null) {
                assertThat(thrown).as("round %d", round).isInstanceOf(DataException.class);
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(10_000);
    }

    private static byte[] damage(byte[] whole, Random random) {
        int at = random.nextInt(whole.length);
        byte[] damaged = whole.clone();
        damaged[at] = random.nextBoolean() ? DEBRIS[random.nextInt(DEBRIS.length)] : (byte) random.nextInt();
        return random.nextInt(5) == 0 ? Arrays.copyOf(whole, at) : damaged;
    }

    private void assertRefused(Message message) {
        assertThatThrownBy(() -> content(message.readBy(converter).value()))
                .isInstanceOf(DataException.class)
                .satisfies(e -> assertThat(Utils.stackTrace(e)).doesNotContain("private"));
    }
}
