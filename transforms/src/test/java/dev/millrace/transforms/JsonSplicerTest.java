package dev.millrace.transforms;

import static dev.millrace.transforms.Records.document;
import static dev.millrace.transforms.Records.record;
import static dev.millrace.transforms.Records.untyped;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import dev.millrace.core.Json;
import dev.millrace.core.MillraceConverter;
import dev.millrace.core.RowType;
import dev.millrace.core.ValueKind;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonSplicerTest {
    private static final RowType TYPE = new RowType(SchemaBuilder.struct()
            .field("a", Schema.OPTIONAL_STRING_SCHEMA)
            .field("é\"😀", ValueKind.JSON.builder().optional().build())
            .field("n", Schema.OPTIONAL_INT32_SCHEMA)
            .build());

    private final Chain chain = Chain.of("SplitList", "fields=a").then(Chain.of("RenameFields", "renames=n:m"));
    private final Random random = new Random(3);

    private static SourceRecord onJson(String json) {
        return record(TYPE.fromJson(json.getBytes(UTF_8)));
    }

    @Test
    void copiesWhatItDoesNotConvertByteForByte() {
        SourceRecord shaped = chain.apply(onJson("{\"a\":\"x,y\",\"é\\\"😀\":[ \"\\u0041\", 1E2 ],\"n\":1}"));
        assertThat(new MillraceConverter().fromConnectData("t", shaped.valueSchema(), shaped.value()))
                .asString(UTF_8)
                .isEqualTo("{\"a\":[\"x\",\"y\"],\"é\\\"😀\":[ \"\\u0041\", 1E2 ],\"m\":1}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"n\":1,\"a\":\"x\",\"é\\\"😀\":null}",
                "{\"a\":\"x\",\"n\":1}",
                "{ \"a\" : \"x\", \"é\\\"😀\": null, \"n\": 1 }",
                "{\"a\": \"x\" ,\"é\\\"😀\": null ,\"n\": 1 }",
                "{\"a\":\"x\",\"é\\\"😀\":null,\"n\":2,\"n\":1}"
            })
    void takesJsonThatOthersLaidOut(String json) {
        assertThat(document(chain.apply(onJson(json))))
                .isEqualTo(untyped("{\"a\": [\"x\"], \"é\\\"😀\": null, \"m\": 1}"));
    }

    @Test
    void findsEveryValueWhateverItHolds() throws IOException {
        byte[][] labels = JsonMembers.labelsOf(TYPE.schema());
        for (int round = 0; round < 5_000; round++) {
            Map<String, Object> row = new LinkedHashMap<>();
            TYPE.schema().fields().forEach(field -> row.put(field.name(), randomValue(3)));
            byte[] json = Json.MAPPER.writeValueAsBytes(row);
            assertThat(JsonMembers.find(labels, Arrays.copyOf(json, random.nextInt(json.length))))
                    .isNull();
            JsonMembers members = JsonMembers.find(labels, json);
            for (Field field : TYPE.schema().fields()) {
                ByteArrayBuilder found = new ByteArrayBuilder();
                members.copy(field.index(), 1, found);
                assertThat(found.toByteArray()).isEqualTo(Json.MAPPER.writeValueAsBytes(row.get(field.name())));
            }
        }
    }

    private Object randomValue(int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 5)) {
            case 0 -> random.nextBoolean() ? null : (Object) random.nextDouble();
            case 1, 2 -> randomText();
            case 3 ->
                Stream.generate(() -> randomValue(depth - 1))
                        .limit(random.nextInt(3))
                        .toList();
            default -> Collections.singletonMap(randomText(), randomValue(depth - 1));
        };
    }

    private String randomText() {
        return random.ints(random.nextInt(6), 0, 10)
                .mapToObj(i -> "\\\"{}[],:é\n".substring(i, i + 1))
                .collect(Collectors.joining());
    }
}
