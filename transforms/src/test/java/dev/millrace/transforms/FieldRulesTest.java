package dev.millrace.transforms;

import static dev.millrace.transforms.Records.document;
import static dev.millrace.transforms.Records.record;
import static dev.millrace.transforms.Records.struct;
import static dev.millrace.transforms.Records.untyped;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.ValueKind;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldRulesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            RenameFields | renames=a:b, b:a                  | {'a': 1, 'b': 'x'}              | {'b': 1, 'a': 'x'}
            RenameFields | renames=a:x, o.a:o.x, q:a         | {'a': 1, 'o': {'a': 2}}         | {'x': 1, 'o': {'x': 2}}
            RenameFields | renames=`a.b`:`c:d`, ID:id        | {'a.b': 1, 'ID': 2}             | {'c:d': 1, 'id': 2}
            RenameFields | renames=a:x                       | {'A': 1, 'a': 2}                | {'A': 1, 'x': 2}
            RenameFields | renames=op:kind, source:from      | {'op': 'c', 'source': 'web'}    | {'kind': 'c', 'from': 'web'}
            SelectFields | include=O.a, o.B                  | {'o': {'a': 1, 'b': 2, 'c': 3}} | {'o': {'a': 1, 'b': 2}}
            SelectFields | include=o.a, o                    | {'o': {'a': 1, 'b': 2}, 'c': 3} | {'o': {'a': 1, 'b': 2}}
            SelectFields | include=z                         | {'a': 1}                        | {}
            SelectFields | exclude=A, z                      | {'a': 1, 'b': 2}                | {'b': 2}
            SplitList    | fields=a, b, c                    | {'a': ' , ', 'b': 5, 'c': ['x,y']} | {'a': [], 'b': 5, 'c': ['x,y']}
            SplitList    | fields=a;separator=.*             | {'a': '.*x.*y.z.*'}             | {'a': ['x', 'y.z']}
            SplitList    | fields=a;separator=               | {'a': 'x  y,z'}                 | {'a': ['x', 'y,z']}
            SplitList    | fields=a;items=decimal            | {'a': '+.5, 007, 1e2, 0.10000000000000000001'} | {'a': [0.5, 7, 100, 0.10000000000000000001]}
            SplitList    | fields=a;items=integer;on.invalid.value=null | {'a': '1,x'}         | {'a': null}
            ParseJson    | fields=a, b, c, d                 | {'a': ' ', 'b': 'null', 'c': 5, 'd': '[1.10]'} | {'a': null, 'b': null, 'c': 5, 'd': [1.10]}
            ToGeoPoint   | latitude=y;longitude=x            | {'y': null, 'x': 1}             | {'y': null, 'x': 1, 'location': null}
            ToGeoPoint   | latitude=y;longitude=x            | {'y': 1}                        | {'y': 1}
            ToGeoPoint   | latitude=s.y;longitude=x;target=y | {'s': [{'y': -90, 'x': 180}]}   | {'s': [{'y': {'lat': -90.0, 'lon': 180.0}, 'x': 180}]}
            MaskFields   | fields=a, o;replacement=          | {'a': [1, null], 'o': {'b': 1}} | {'a': ['', null], 'o': ''}
            """)
    void shapes(String type, String settings, String in, String out) {
        Chain.of(type, settings.split(";")).assertShapes(in, out);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            RenameFields | renames=a:b            | {'a': 1, 'b': 2}               | a field b already
            SplitList    | fields=a;items=integer | {'a': '9223372036854775808'}   | a that has an item that is not a 64-bit integer
            SplitList    | fields=a;items=decimal | {'a': '1e309'}                 | a that has an item that is not a 64-bit number
            SplitList    | fields=a;items=decimal | {'a': '1e-999999999'}          | a that has an item that is not a 64-bit number
            ParseJson    | fields=a               | {'a': '{'}                     | a that is not one JSON value
            ParseJson    | fields=a               | {'a': '1 2'}                   | a that is not one JSON value
            ParseJson    | fields=a               | {'a': '1e99999999999'}         | a that is not one JSON value
            ToGeoPoint   | latitude=y;longitude=x | {'y': 90.1, 'x': 0}            | y that is not between -90 and 90
            ToGeoPoint   | latitude=y;longitude=x | {'y': 0, 'x': -181}            | x that is not between -180 and 180
            ToGeoPoint   | latitude=y;longitude=x | {'y': 'NaN', 'x': 0}           | y that is not a number
            """)
    void refuses(String type, String settings, String in, String message) {
        Chain chain = Chain.of(type, settings.split(";"));
        for (Object row : List.of(struct(in), untyped(in))) {
            assertThatThrownBy(() -> chain.apply(record(row)))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining(message);
        }
    }

    @Test
    void splitsAtWhiteSpaceThatConnectWouldTrim() {
        assertThat(Chain.of("SplitList", "fields=v", "separator=\n").column(ValueKind.TEXT.builder(), "a b\r\nc\n"))
                .isEqualTo(List.of("a b", "c"));
    }

    @Test
    void parsesJsonAsMysqlDoes() {
        Chain parse = Chain.of("ParseJson", "fields=v", "on.invalid.value=null");
        SourceRecord twice = parse.apply(record(Records.column(SchemaBuilder.string(), "{\"a\": 1,\n \"a\": 2}")));
        assertThat(((Struct) twice.value()).get("v")).isEqualTo("{\"a\":2}");
        assertThat(parse.column(SchemaBuilder.string(), "[".repeat(100) + "]".repeat(100)))
                .isInstanceOf(List.class);
        assertThat(parse.column(SchemaBuilder.string(), "[".repeat(101) + "]".repeat(101)))
                .isNull();
    }

    @Test
    void aFloatColumnGivesThePointThatItReadsAs() {
        Schema schema = SchemaBuilder.struct()
                .field("y", Schema.FLOAT32_SCHEMA)
                .field("x", Schema.FLOAT64_SCHEMA)
                .build();
        SourceRecord row = record(new Struct(schema).put("y", 0.1f).put("x", 1e-7));
        assertThat(document(Chain.of("ToGeoPoint", "latitude=y", "longitude=x").apply(row)))
                .isEqualTo(untyped("{'y': 0.1, 'x': 1.0E-7, 'location': {'lat': 0.1, 'lon': 1.0E-7}}"));
    }

    @Test
    void hashesAsRfc4231Says() {
        assertThat(Chain.of("MaskFields", "fields=v", "hash.key=Jefe")
                        .column(SchemaBuilder.string(), "what do ya want for nothing?"))
                .isEqualTo("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    }

    @Test
    void aHashIsThatOfTheValuesTextInTheDocument() {
        Chain hash = Chain.of("MaskFields", "fields=v, V", "hash.key=k");
        Function<String, Object> ofText = text -> hash.column(SchemaBuilder.string(), text);
        assertThat(hash.column(SchemaBuilder.int64(), 12L))
                .isEqualTo(ofText.apply("12"))
                .isNotEqualTo(ofText.apply("13"));
        assertThat(hash.column(SchemaBuilder.bytes(), new byte[] {1, 2})).isEqualTo(ofText.apply("AQI="));
        assertThat(hash.column(Decimal.builder(2), new BigDecimal("1.50"))).isEqualTo(ofText.apply("1.50"));
        assertThat(hash.column(ValueKind.JSON.builder(), "{\"a\": 1}")).isEqualTo(ofText.apply("{\"a\":1}"));
    }
}
