package dev.millrace.source.mysql.table;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Envelope;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.JsonCodec;
import dev.millrace.core.MillraceConverter;
import dev.millrace.core.RowType;
import dev.millrace.core.ValueKind;
import io.apicurio.registry.utils.converter.avro.AvroData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.Converter;

/** Takes rows and keys through each converter and back. */
final class Conversions {
    private static final AvroData AVRO = new AvroData(100);
    private static final Converter OURS = new MillraceConverter();
    private static final Converter WITH_SCHEMAS = jsonConverter(true);
    private static final Converter WITHOUT_SCHEMAS = jsonConverter(false);

    private Conversions() {}

    private static Converter jsonConverter(boolean schemas) {
        Converter converter = new JsonConverter();
        converter.configure(Map.of("schemas.enable", schemas), false);
        return converter;
    }

    static void assertAllAgree(CapturedTable table, List<RowImage> images) throws IOException {
        for (RowImage image : images) {
            assertAllAgree(table.topicSchema().keyType(), image.key().json());
            assertAllAgree(table.topicSchema().rowType(), image.json());
        }
        assertThat(avroSchema(table.topicSchema().envelope().schema()).getField(Envelope.AFTER))
                .isNotNull();
    }

    private static void assertAllAgree(RowType type, byte[] json) throws IOException {
        String document = Rig.text(json);
        Struct row = type.fromJson(json);
        assertThat(document(through(OURS, row))).as("our converter").isEqualTo(document);
        assertThat(document(through(WITH_SCHEMAS, row))).as("JsonConverter").isEqualTo(document);
        assertThat(document(throughAvro(row))).as("Avro").isEqualTo(document);

        // Without a schema, exact numbers and JSON arrive as strings that hold the same.
        JsonNode untyped = RandomColumn.json(document(through(WITHOUT_SCHEMAS, row)));
        RandomColumn.json(document).forEachEntry((name, value) -> {
            JsonNode arrived = untyped.get(name);
            boolean asText = Set.of(ValueKind.UINT64, ValueKind.DECIMAL, ValueKind.JSON, ValueKind.GEOMETRY)
                    .contains(ValueKind.of(type.schema().field(name).schema()));
            JsonNode read = asText && !arrived.isNull() ? RandomColumn.json(arrived.asText()) : arrived;
            if (value.isFloatingPointNumber()
                    && type.schema().field(name).schema().type() == Schema.Type.FLOAT32) {
                assertThat(read.floatValue()).as(name).isEqualTo(value.floatValue());
            } else if (value.isFloatingPointNumber() && !asText) {
                assertThat(read.doubleValue()).as(name).isEqualTo(value.doubleValue());
            } else {
                assertThat(read).as(name).isEqualTo(value);
            }
        });
    }

    private static SchemaAndValue through(Converter converter, Struct row) {
        Headers headers = new RecordHeaders();
        return converter.toConnectData("t", headers, converter.fromConnectData("t", headers, row.schema(), row));
    }

    /** Parsed from its text, as a registry would, which checks every name. */
    static org.apache.avro.Schema avroSchema(Schema schema) {
        return new org.apache.avro.Schema.Parser()
                .parse(AVRO.fromConnectSchema(schema).toString());
    }

    private static SchemaAndValue throughAvro(Struct row) throws IOException {
        Schema schema = row.schema();
        org.apache.avro.Schema avro = avroSchema(schema);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
        new GenericDatumWriter<>(avro).write(AVRO.fromConnectData(schema, row), encoder);
        Object read = new GenericDatumReader<>(avro)
                .read(null, DecoderFactory.get().binaryDecoder(bytes.toByteArray(), null));
        return AVRO.toConnectData(avro, read);
    }

    private static String document(SchemaAndValue data) throws IOException {
        JsonBuffer buffer = new JsonBuffer();
        buffer.start();
        JsonCodec.of(data.schema()).write(data.value(), buffer);
        return Rig.text(buffer.take());
    }
}
