package dev.millrace.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;

class RowTest {
    private static final Schema INNER =
            SchemaBuilder.struct().field("n", Schema.INT32_SCHEMA).build();
    private static final RowType FLAT = new RowType(SchemaBuilder.struct()
            .field("id", Schema.INT32_SCHEMA)
            .field("name", Schema.OPTIONAL_STRING_SCHEMA)
            .build());

    private static Row row(RowType type, String json) {
        return type.fromJson(json.getBytes(UTF_8));
    }

    private static String json(Row row) {
        return Message.of(new MillraceConverter(), row.schema(), row).json();
    }

    @Test
    void everyGetterOfStructAnswersAsAStructDoes() {
        List<Method> getters = Arrays.stream(Struct.class.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers())
                        && Arrays.equals(method.getParameterTypes(), new Class<?>[] {String.class}))
                .toList();
        assertThat(getters).hasSizeGreaterThanOrEqualTo(14);
        Samples samples = new Samples(3);
        for (int round = 0; round < 600; round++) {
            Schema schema = samples.message();
            if (samples.value(schema) instanceof Struct struct) {
                Row row = new RowType(schema)
                        .fromJson(Message.of(new MillraceConverter(), schema, struct)
                                .body());
                for (Field field : schema.fields()) {
                    for (Method getter : getters) {
                        Object expected = answer(getter, struct, field.name());
                        if (expected != DataException.class) {
                            assertThat(answer(getter, row, field.name()))
                                    .as("%s of %s", getter, field)
                                    .isEqualTo(expected);
                        }
                    }
                }
            }
        }
    }

    private static Object answer(Method getter, Struct struct, String name) {
        try {
            return Samples.content(getter.invoke(struct, name));
        } catch (ReflectiveOperationException e) {
            return DataException.class;
        }
    }

    @Test
    void refusesUnknownFieldsAndWrongTypes() {
        Row row = row(FLAT, "{\"id\":1}");
        assertThatThrownBy(() -> row.get("other")).isInstanceOf(DataException.class);
        assertThatThrownBy(() -> row.getString("id")).isInstanceOf(DataException.class);
        assertThatThrownBy(() -> row.put("id", "text")).isInstanceOf(DataException.class);
        assertThatThrownBy(() -> FLAT.fromValues(null, "a").validate()).isInstanceOf(DataException.class);
    }

    @Test
    void isPassedOnAsItsBytesUntilItIsChanged() {
        String spaced = "{ \"name\": \"\\u0041\", \"id\": 1 }";
        Row row = row(FLAT, spaced);
        assertThat(row.get("name")).isEqualTo("A");
        assertThat(json(row)).isEqualTo(spaced);
        row.put("id", 2);
        assertThat(json(row)).isEqualTo("{\"id\":2,\"name\":\"A\"}");
    }

    @Test
    void aChangeInsideAValueIsWritten() {
        RowType nested = new RowType(SchemaBuilder.struct()
                .field("one", INNER)
                .field("many", SchemaBuilder.array(INNER).build())
                .build());
        Row row = row(nested, "{\"one\":{\"n\":1},\"many\":[{\"n\":2},{\"n\":3}]}");
        row.getStruct("one").put("n", 4);
        row.<Struct>getArray("many").remove(0);
        assertThat(json(row)).isEqualTo("{\"one\":{\"n\":4},\"many\":[{\"n\":3}]}");
    }

    @Test
    void equalsByValuesAndPrintsAsAStructDoes() {
        Row row = row(FLAT, "{\"id\":1}");
        assertThat(row)
                .isEqualTo(FLAT.fromValues(1, null))
                .hasSameHashCodeAs(FLAT.fromValues(1, null))
                .isNotEqualTo(FLAT.fromValues(1, "a"))
                .hasToString(new Struct(FLAT.schema()).put("id", 1).toString());
    }

    @Test
    void connectsJsonConverterWritesItAsAStruct() {
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of(), false);
            Struct struct = new Struct(FLAT.schema()).put("id", 1).put("name", "a");
            assertThat(converter.fromConnectData("t", FLAT.schema(), row(FLAT, "{\"id\":1,\"name\":\"a\"}")))
                    .isEqualTo(converter.fromConnectData("t", FLAT.schema(), struct));
        }
    }
}
