package dev.millrace.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypesHeaderTest {
    private static final Schema ROW = Envelope.row("p.shop.t")
            .field("id", Schema.INT64_SCHEMA)
            .field("price", ValueKind.DECIMAL.builder().optional().build())
            .field(
                    "v",
                    ValueKind.VECTOR
                            .builder()
                            .parameter(ValueKind.DIMENSIONS, "3")
                            .build())
            .build();

    /** Topics outlive releases, so this text may change only with the format's number. */
    @Test
    void anEnvelopeIsOnlyItsNameAndItsRow() {
        String header = "[1,{\"changes\":\"p.shop.t\",\"fields\":{\"id\":\"int64\",\"price\":\"decimal?\","
                + "\"v\":{\"is\":\"vector\",\"parameters\":{\"dimensions\":\"3\"},\"of\":\"float32\"}}}]";
        Schema envelope = new Envelope("p.shop.t", ROW).schema();
        assertThat(TypesHeader.write(envelope)).asString(UTF_8).isEqualTo(header);
        assertThat(TypesHeader.read(header.getBytes(UTF_8))).isEqualTo(envelope);
    }

    @Test
    void anEnvelopeThatATransformExtendedIsSpeltOut() {
        SchemaBuilder extended = SchemaBuilder.struct().name("p.shop.t.Envelope");
        new Envelope("p.shop.t", ROW).schema().fields().forEach(field -> extended.field(field.name(), field.schema()));
        Schema schema = extended.field("region", Schema.STRING_SCHEMA).build();
        assertThat(TypesHeader.read(TypesHeader.write(schema))).isEqualTo(schema);
    }

    @Test
    void aForeignNameIsKeptAndHasThePlainKind() {
        for (String name : List.of("io.debezium.time.Date", "dev.millrace.Date")) {
            Schema schema = SchemaBuilder.int32().name(name).build();
            assertThat(ValueKind.of(schema)).isEqualTo(ValueKind.INT32);
            assertThat(TypesHeader.read(TypesHeader.write(schema))).isEqualTo(schema);
        }
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"ARRAY", "MAP"})
    void aKindIsKnownByItsSchema(ValueKind kind) {
        assertThat(ValueKind.of(
                        TypesHeader.read(TypesHeader.write(kind.builder().build()))))
                .isEqualTo(kind);
    }

    @Test
    void aLaterFormatAsksForAnUpgrade() {
        assertThatThrownBy(() -> TypesHeader.read("[2,\"int8\"]".getBytes(UTF_8)))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("upgrade");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{",
                "[1]",
                "[1,\"what\"]",
                "[1,\"array\"]",
                "[1,{}]",
                "[1,{\"changes\":\"t\"}]",
                "[1,{\"is\":\"struct\"}]"
            })
    void refusesADamagedHeader(String header) {
        assertThatThrownBy(() -> TypesHeader.read(header.getBytes(UTF_8)))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("types header");
    }
}
