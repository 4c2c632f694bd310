package dev.millrace.cli.preview;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.Json;
import java.util.Random;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TypedKeyTest {
    private static final Schema PAIR = SchemaBuilder.struct()
            .field("shop", Schema.STRING_SCHEMA)
            .field("line", Schema.INT32_SCHEMA)
            .build();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a:b,2",
                " a:b , 2 ",
                "a\\:b:2",
                "LINE = 2, `shop`=a:b",
                "[\"a:b\", \"2\"]",
                "{\"line\": \"2\", \"shop\": \"a:b\"}"
            })
    void aCompositeKeyHasManySpellings(String typed) {
        assertThat(new TypedKey(typed).fields(PAIR.fields()))
                .isEqualTo(Json.MAPPER.createObjectNode().put("shop", "a:b").put("line", "2"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "7", "1,2,3", "line=1,line=2", "{\"shop\": 1, \"lnie\": 2}"})
    void aKeyOfAnotherShapeIsToldTheColumns(String typed) {
        assertThatThrownBy(() -> new TypedKey(typed).fields(PAIR.fields()))
                .hasMessageContaining("shop=VALUE,line=VALUE");
    }

    @Test
    void aKeyOfOneColumnStaysText() {
        Schema one = SchemaBuilder.struct().field("id", Schema.STRING_SCHEMA).build();
        Random random = new Random(22);
        for (int i = 0; i < 2000; i++) {
            String typed = random.ints(random.nextInt(9), 0, 13)
                    .mapToObj(at -> "a1,:='\"\\[]{}é".substring(at, at + 1))
                    .collect(joining());
            assertThat(new TypedKey(typed).fields(one.fields()).path("id").textValue())
                    .isEqualTo(typed);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"0x00FF10", "00ff10", "00-ff-10", "AP8Q"})
    void aBinaryKeyMayBeHex(String typed) {
        Schema binary = SchemaBuilder.struct().field("id", Schema.BYTES_SCHEMA).build();
        assertThat(new TypedKey(typed).fields(binary.fields()).path("id").textValue())
                .isEqualTo("AP8Q");
    }
}
