package dev.millrace.transforms;

import static dev.millrace.transforms.Records.change;
import static dev.millrace.transforms.Records.document;
import static dev.millrace.transforms.Records.part;
import static dev.millrace.transforms.Records.record;
import static dev.millrace.transforms.Records.sent;
import static dev.millrace.transforms.Records.struct;
import static dev.millrace.transforms.Records.untyped;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.Op;
import dev.millrace.core.ValueKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.RegexRouter;
import org.junit.jupiter.api.Test;

class RulePlannerTest {
    private final Chain date = Chain.of("ConvertDate", "fields=at", "from=epoch_second");

    @Test
    void followsPathsThroughArraysAndNulls() {
        Chain.of("MaskFields", "fields=a.b.c, n.c, s.c, missing.c", "replacement=x")
                .assertShapes(
                        "{'a': [{'b': [[{'c': 1, 'd': 2}], []]}, null, {'b': null}], 'n': null, 's': 'text', 'c': 3}",
                        "{'a': [{'b': [[{'c': 'x', 'd': 2}], []]}, null, {'b': null}], 'n': null, 's': 'text', 'c': 3}");
    }

    @Test
    void followsPathsIntoJsonColumnsAndConnectMaps() {
        Chain mask = Chain.of("MaskFields", "fields=v.ssn");
        assertThat(mask.column(
                        ValueKind.JSON.builder(), "[{\"ssn\": 1, \"SSN\": 2, \"n\": 0.10000000000000000001}, 7]"))
                .isEqualTo(untyped("[{'ssn': '****', 'SSN': '****', 'n': 0.10000000000000000001}, 7]"));
        assertThat(mask.column(SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.INT32_SCHEMA), Map.of("ssn", 1, "n", 2)))
                .isEqualTo(untyped("{'ssn': '****', 'n': 2}"));
    }

    @Test
    void returnsARecordThatItHasNothingToDoWith() {
        SourceRecord other = change(Op.CREATE, null, struct("{'id': 1}"));
        assertThat(date.apply(other)).isSameAs(other);
    }

    @Test
    void followsChangingShapesAndKeepsOneSchemaForEach() {
        Schema first = date.apply(record(struct("{'at': 0}"))).valueSchema();
        date.assertShapes("{'b': 1, 'at': 0}", "{'b': 1, 'at': '1970-01-01T00:00:00Z'}");
        date.assertShapes("{'at': 1, 'b': 0}", "{'b': 0, 'at': '1970-01-01T00:00:01Z'}");
        assertThat(date.apply(record(struct("{'at': 5}"))).valueSchema()).isSameAs(first);
    }

    @Test
    void neverPutsADefaultInPlaceOfNull() {
        Schema schema = SchemaBuilder.struct()
                .field("at", SchemaBuilder.int32().optional().defaultValue(5).build())
                .field("b", SchemaBuilder.string().optional().defaultValue("x").build())
                .build();
        assertThat(document(date.apply(record(new Struct(schema))))).isEqualTo(untyped("{'at': null, 'b': null}"));
    }

    @Test
    void newTypesReachTheSink() {
        SourceRecord shaped = date.then(Chain.of("SplitList", "fields=list", "items=decimal"))
                .then(Chain.of("ParseJson", "fields=json"))
                .then(Chain.of("ToGeoPoint", "latitude=y", "longitude=x"))
                .then(Chain.of("MaskFields", "fields=y"))
                .apply(change(Op.READ, null, struct("{'at': 0, 'list': '1', 'json': '1', 'y': 1, 'x': 2}")));
        Schema row = sent(shaped).valueSchema().field("after").schema();
        assertThat(row.fields())
                .map(field -> ValueKind.of(field.schema()))
                .containsExactly(
                        ValueKind.TIMESTAMP,
                        ValueKind.ARRAY,
                        ValueKind.JSON,
                        ValueKind.KEYWORD,
                        ValueKind.INT32,
                        ValueKind.GEO_POINT);
        assertThat(ValueKind.of(row.field("list").schema().valueSchema())).isEqualTo(ValueKind.DECIMAL);
    }

    @Test
    void aPointWithOtherFieldsIsNoLongerAPoint() {
        SourceRecord shaped = Chain.of("ToGeoPoint", "latitude=y", "longitude=x")
                .then(Chain.of("SelectFields", "exclude=location.lon"))
                .apply(record(struct("{'y': 1, 'x': 2}")));
        assertThat(ValueKind.of(shaped.valueSchema().field("location").schema()))
                .isEqualTo(ValueKind.STRUCT);
    }

    @Test
    void connectsJsonConverterTakesTheResult() {
        SourceRecord shaped = date.apply(sent(change(Op.CREATE, null, struct("{'at': 0, 'o': {'n': 1}}"))));
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of(), false);
            SchemaAndValue read =
                    converter.toConnectData("t", converter.fromConnectData("t", shaped.valueSchema(), shaped.value()));
            assertThat(document(record(read.value()))).isEqualTo(document(shaped));
        }
    }

    @Test
    void anInvalidValueNamesTableKeyAndFieldButNotItself() {
        Chain nested = Chain.of("ConvertDate", "fields=items.at", "from=iso8601");
        assertThatThrownBy(() -> nested.apply(change(Op.CREATE, null, struct("{'items': [{'at': 'private'}]}"))))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("shop.orders", "{\"id\":1}", "items.at", "on.invalid.value=null")
                .hasMessageNotContaining("private")
                .hasNoCause();
    }

    @Test
    void theChangeThatCorrectsOrDeletesABadRowGetsThrough() {
        Struct bad = struct("{'id': 1, 'at': 'soon'}");
        SourceRecord corrected = date.apply(change(Op.UPDATE, bad, struct("{'id': 1, 'at': '0'}")));
        assertThat(part(corrected, "after")).isEqualTo(untyped("{'id': 1, 'at': '1970-01-01T00:00:00Z'}"));
        assertThat(part(date.apply(change(Op.DELETE, bad, null)), "before"))
                .isEqualTo(untyped("{'id': 1, 'at': null}"));

        Struct clashing = Records.column(ValueKind.JSON.builder(), "{\"a\": 1, \"b\": 2}");
        assertThat(part(Chain.of("RenameFields", "renames=v.a:b").apply(change(Op.DELETE, clashing, null)), "op"))
                .isEqualTo("d");
    }

    @Test
    void aPlainRowsTableComesFromItsHeadersOrItsTopic() {
        Chain limited = Chain.of("MaskFields", "fields=a", "tables=shop\\.orders");
        Chain route = Chain.of(RegexRouter.class.getName(), "regex=.*", "replacement=other");
        Struct row = struct("{'a': 1}");
        assertThat(part(limited.apply(record(row)), "a")).isEqualTo("****");
        assertThat(part(route.then(limited).apply(record(row)), "a")).isEqualTo(1);
        assertThat(part(Chain.of("Flatten").then(route).then(limited).apply(change(Op.READ, null, row)), "a"))
                .isEqualTo("****");
    }

    @Test
    void shapesAreTheSameInEveryFormAndRenamingBackRestoresTheRow() {
        Random random = new Random(20_240_506);
        for (int round = 0; round < 300; round++) {
            List<String> leaves = new ArrayList<>();
            String row = randomObject(random, "", leaves, 3);
            String leaf = leaves.get(random.nextInt(leaves.size()));
            String name = FieldPath.parse(leaf).name();
            Chain rename = Chain.of("RenameFields", "renames=" + leaf + ":fresh");
            rename.assertShapes(row, row.replace('"' + name + '"', "\"fresh\""));
            rename.then(Chain.of("RenameFields", "renames=" + leaf.replace(name, "fresh") + ":" + name))
                    .assertShapes(row, row);
        }
    }

    private static String randomObject(Random random, String path, List<String> leaves, int depth) {
        List<String> scalars =
                List.of("null", "-7", "1.50", "true", "9007199254740993", "\"\"", "\"é😀\\\\\\\"},{[\\n\"");
        List<String> members = new ArrayList<>();
        for (int i = random.nextInt(4); i >= 0; i--) {
            String name = "f" + leaves.size() + "_";
            leaves.add(path + name);
            String value = depth > 0 && random.nextInt(3) == 0
                    ? randomObject(random, path + name + ".", leaves, depth - 1)
                    : scalars.get(random.nextInt(scalars.size()));
            members.add(
                    '"' + name + "\": " + (random.nextInt(4) == 0 ? "[" + value + ", null, " + value + "]" : value));
        }
        return "{" + String.join(", ", members) + "}";
    }
}
