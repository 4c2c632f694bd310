package dev.millrace.sink.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import dev.millrace.core.ValueKind;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MappingUpdateTest {
    @ParameterizedTest
    @CsvSource({
        "INT32, integer, 0, 0",
        "INT64, integer, 1, 0",
        "UINT64, keyword, 0, 0",
        "STRING, integer, 1, 0",
        "STRING, object, 0, 1",
        "DATE, long, 0, 1",
        "BOOLEAN, long, 0, 1",
        "INT8, boolean, 0, 1",
        "GEO_POINT, text, 0, 1",
        "GEOMETRY, geo_shape, 0, 0",
        "JSON, object, 1, 0"
    })
    void weighsAClash(ValueKind kind, String held, int warnings, int errors) throws IOException {
        MappingUpdate extension = extend("{'properties': {'a': {'type': '" + held + "'}}}", kind.builder(), "");
        assertThat(extension.warnings()).hasSize(warnings);
        assertThat(extension.errors(path -> false)).hasSize(errors);
        assertThat(added(extension).isMissingNode()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'match_mapping_type': 'string'}                    | STRING | true
            {'match_mapping_type': ['long', 'double']}          | STRING | false
            {'match_mapping_type': '*'}                         | JSON   | false
            {'match': '*', 'unmatch': 'a'}                      | STRING | false
            {'match': '^[ab]$', 'match_pattern': 'regex'}       | INT32  | true
            {'path_match': 'x.*'}                               | INT32  | false
            """)
    void leavesAFieldToADynamicTemplate(String template, ValueKind kind, boolean left) throws IOException {
        MappingUpdate extension = extend("{'dynamic_templates': [{'t': " + template + "}]}", kind.builder(), "");
        assertThat(added(extension).isMissingNode()).isEqualTo(left);
    }

    @Test
    void addsOnlyOverridesToAnIndexThatTakesNoNewFields() throws IOException {
        assertThat(added(extend("{'dynamic': 'false'}", ValueKind.STRING.builder(), ""))
                        .isMissingNode())
                .isTrue();
        assertThat(added(extend("{'dynamic': 'false'}", ValueKind.STRING.builder(), "{\"a\": \"keyword\"}")))
                .hasToString("{\"type\":\"keyword\",\"ignore_above\":8191}");
    }

    @Test
    void fillsInAVectorsLength() throws IOException {
        SchemaBuilder vector = ValueKind.VECTOR.builder().parameter(ValueKind.DIMENSIONS, "3");
        assertThat(added(extend("{}", vector, "{\"a\": \"dense_vector\"}")))
                .hasToString("{\"type\":\"dense_vector\",\"dims\":3}");
    }

    @Test
    void warnsOfAnOverrideThatIsAlmostAColumn() throws IOException {
        SchemaBuilder object = SchemaBuilder.struct().field("colour", Schema.STRING_SCHEMA);
        assertThat(extend("{}", object, "{\"a.color\": \"keyword\"}").warnings())
                .singleElement()
                .asString()
                .endsWith("Did you mean a.colour?");
        assertThat(extend("{}", object, "{\"a.color\": \"keyword\", \"a.colour\": \"text\", \"a.all\": \"text\"}")
                        .warnings())
                .isEmpty();
    }

    private static MappingUpdate extend(String held, SchemaBuilder field, String overrides) throws IOException {
        Schema row = SchemaBuilder.struct().field("a", field.build()).build();
        return new MappingUpdate(
                Json.MAPPER.readTree(held.replace('\'', '"')),
                DocumentShape.of(
                        row,
                        new IndexDefinition(
                                "sink", MappingOverrides.parse(overrides), Map.of(), Map.of(), false, false, false),
                        ""),
                null,
                true,
                true);
    }

    private static JsonNode added(MappingUpdate extension) {
        return extension.request().at("/properties/a");
    }
}
