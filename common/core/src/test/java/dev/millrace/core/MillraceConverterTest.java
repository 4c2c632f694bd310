package dev.millrace.core;

import static dev.millrace.core.Samples.content;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;
import org.junit.jupiter.api.Test;

class MillraceConverterTest {
    private final MillraceConverter converter = new MillraceConverter();

    @Test
    void everyValueComesBackWithItsSchemaAndIsWrittenAgainTheSame() throws IOException {
        Samples samples = new Samples(1);
        MillraceConverter reader = new MillraceConverter();
        for (int round = 0; round < 3_000; round++) {
            Schema schema = samples.message();
            Object value = samples.value(schema);
            Message message = Message.of(converter, schema, value);
            SchemaAndValue read = message.readBy(reader);

            assertThat(read.schema()).as("round %d", round).isEqualTo(schema);
            assertThat(Message.of(reader, read.schema(), read.value()).json()).isEqualTo(message.json());
            assertThat(content(read.value())).as("round %d", round).isEqualTo(content(value));
            assertThat(Message.of(reader, read.schema(), read.value()).json()).isEqualTo(message.json());
            ConnectSchema.validateValue(schema, read.value());
            assertThat(Json.MAPPER.readTree(message.body()).isMissingNode()).isFalse();
        }
    }

    @Test
    void withoutTypesNothingIsGarbled() {
        Schema schema = SchemaBuilder.struct()
                .field("big", ValueKind.UINT64.builder().build())
                .field("exact", Decimal.schema(21))
                .field("json", ValueKind.JSON.builder().build())
                .field("at", Timestamp.SCHEMA)
                .field("day", org.apache.kafka.connect.data.Date.SCHEMA)
                .field("real", Schema.FLOAT32_SCHEMA)
                .field("bytes", Schema.BYTES_SCHEMA)
                .build();
        Struct row = new Struct(schema)
                .put("big", "18446744073709551615")
                .put("exact", new BigDecimal("0.000000010000000000010"))
                .put("json", "{\"a\":\n [1.0, \"😀\"]}")
                .put("at", new Date(-1))
                .put("day", new Date(0))
                .put("real", 0.1f)
                .put("bytes", ByteBuffer.wrap(new byte[] {0, 1, 2}, 1, 2));
        String json = "{\"big\":18446744073709551615,\"exact\":0.000000010000000000010,\"json\":{\"a\":[1.0,\"😀\"]},"
                + "\"at\":\"1969-12-31T23:59:59.999Z\",\"day\":\"1970-01-01\",\"real\":0.1,\"bytes\":\"AQI=\"}";

        assertThat(Message.of(converter, schema, row).json()).isEqualTo(json);
        assertThat(Message.of(converter, null, row).json()).isEqualTo(json);
        SchemaAndValue untyped = Message.of(null, json).readBy(converter);
        assertThat(untyped.schema()).isNull();
        assertThat(Message.of(converter, null, untyped.value()).json()).isEqualTo(json);
    }

    @Test
    void aHugeExponentIsNotSpeltOut() {
        Object number =
                Message.of(null, "[1e99999999,1e-99999999]").readBy(converter).value();
        assertThat(Message.of(converter, null, number).body())
                .hasSizeLessThan(30)
                .asString()
                .isEqualTo("[1E+99999999,1E-99999999]");
    }

    @Test
    void halfASurrogatePairHarmsNoOtherText() {
        for (String text : List.of("a\ud83db", "a\ud83d", "\ude00a", "\ud83d\ud83d\ude00")) {
            assertThat(Message.of(converter, Schema.STRING_SCHEMA, text)
                            .readBy(converter)
                            .value())
                    .isEqualTo(text);
        }
    }

    @Test
    void textInPlaceOfDigitsStaysText() {
        assertThat(Message.of(converter, ValueKind.DECIMAL.builder().build(), "1,\"admin\":true")
                        .json())
                .isEqualTo("\"1,\\\"admin\\\":true\"");
    }

    @Test
    void aNullIsNeverReplacedByItsDefault() {
        Schema schema = SchemaBuilder.struct()
                .field("a", SchemaBuilder.int32().optional().defaultValue(5).build())
                .build();
        assertThat(Message.of(converter, schema, new Struct(schema)).json()).isEqualTo("{\"a\":null}");
    }

    @Test
    void aTombstoneHasNoBytesAndNoTypes() {
        RecordHeaders headers = new RecordHeaders();
        assertThat(converter.fromConnectData("t", headers, Schema.OPTIONAL_STRING_SCHEMA, null))
                .isNull();
        assertThat(headers).isEmpty();
        assertThat(converter.toConnectData("t", headers, null)).isEqualTo(SchemaAndValue.NULL);
    }

    @Test
    void keyAndValueHaveHeadersOfTheirOwn() {
        MillraceConverter keys = new MillraceConverter();
        keys.configure(Map.of(), true);
        converter.configure(Map.of(), false);
        RecordHeaders headers = new RecordHeaders();
        byte[] key = keys.fromConnectData("t", headers, Schema.INT8_SCHEMA, (byte) 1);
        byte[] value = converter.fromConnectData("t", headers, Schema.INT64_SCHEMA, 1L);
        assertThat(keys.toConnectData("t", headers, key).value()).isEqualTo((byte) 1);
        assertThat(converter.toConnectData("t", headers, value).value()).isEqualTo(1L);
    }

    @Test
    void aValueWithoutASchemaDoesNotKeepTheTypesOfAnEarlierOne() {
        RecordHeaders headers = new RecordHeaders();
        converter.fromConnectData("t", headers, Schema.INT8_SCHEMA, (byte) 1);
        byte[] text = converter.fromConnectData("t", headers, null, "a");
        assertThat(converter.toConnectData("t", headers, text)).isEqualTo(new SchemaAndValue(null, "a"));
    }

    @Test
    void aRecordThatCannotBeWrittenLeavesNothingInTheNext() {
        Schema schema = SchemaBuilder.array(ValueKind.JSON.builder().build()).build();
        for (Object bad : List.of("{\"private\":", "private", "1 2", "", 5)) {
            assertThatThrownBy(() -> Message.of(converter, schema, List.of("1", bad)))
                    .isInstanceOf(DataException.class)
                    .satisfies(e -> assertThat(Utils.stackTrace(e)).doesNotContain("private"));
            assertThat(Message.of(converter, schema, List.of("2")).json()).isEqualTo("[2]");
        }
        assertThatThrownBy(() -> Message.of(converter, null, new Object())).isInstanceOf(DataException.class);
    }

    @Test
    void connectFindsIt() {
        assertThat(ServiceLoader.load(Converter.class)).hasAtLeastOneElementOfType(MillraceConverter.class);
    }
}
