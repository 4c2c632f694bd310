package dev.millrace.source.emit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.Op;
import dev.millrace.core.Origin;
import dev.millrace.core.SourceBlock.Moment;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeySchemasTest {
    private static final String JSON_SCHEMA = "io.confluent.connect.json.JsonSchemaConverter";
    private static final TopicSchema TOPIC = TopicSchema.of(
            new Origin("p", "db", "t"),
            "p.db.t",
            key -> key.field("id", Schema.OPTIONAL_INT32_SCHEMA),
            row -> row.field("id", Schema.OPTIONAL_INT32_SCHEMA));

    private final SourcePartition source = new SourcePartition(Map.of("server", "p"), Map.of("pos", 4));

    @ParameterizedTest
    @ValueSource(strings = {"io.confluent.connect.protobuf.ProtobufConverter", JSON_SCHEMA})
    void aHeartbeatsKeyHasANamedSchemaWhereTheConverterNeedsOne(String converter) {
        SourceRecord heartbeat = RecordEmitter.heartbeatOf(onWorkerWith(converter), source);

        assertThat(heartbeat.keySchema().name()).isEqualTo("dev.millrace.HeartbeatKey");
        assertThat(((Struct) heartbeat.key()).get("partition")).isEqualTo("{server=p}");
    }

    @Test
    void aHeartbeatsKeyStaysWhatAnAvroRegistryHasSeen() {
        assertThat(RecordEmitter.heartbeatOf(onWorkerWith("io.confluent.connect.avro.AvroConverter"), source)
                        .keySchema())
                .isNull();
    }

    @Test
    void aJsonSchemaRegistrySeesTheMarkersKeyBeforeTheRows() {
        RecordEmitter emitter = new RecordEmitter(SourceTerms.MYSQL, onWorkerWith(JSON_SCHEMA));
        emitter.beginRun(256);
        byte[] json = "{\"id\":1}".getBytes(UTF_8);
        for (int pos = 5; pos <= 6; pos++) {
            List<KeyedChange> row = List.of(new KeyedChange(Op.READ, new RowKey(json), null, json));
            emitter.changes(source, TOPIC, Moment.outsideTheLog(0), row, receipt -> {});
            emitter.reach(source, Map.of("pos", pos));
        }

        List<SourceRecord> records = emitter.takeAll();
        Schema rowKey = TOPIC.keyType().schema();
        assertThat(records).map(SourceRecord::keySchema).containsExactly(TOPIC.markerKeySchema(), rowKey, rowKey);
        assertThat(records.get(0)).matches(HeaderNames::isSignal);
        assertThat(records.get(0).sourceOffset()).isEqualTo(Map.of("pos", 4));
    }

    private static EmitSettings onWorkerWith(String converter) {
        Map<String, String> connector =
                SourceWorker.of(Map.of("key.converter", converter)).withKeyConverter(Map.of());
        return new EmitSettings(
                "p",
                true,
                true,
                1,
                1 << 20,
                1 << 20,
                ErrorTolerance.of(Map.of(), 0),
                KeySchemas.of(connector.get("key.converter")));
    }
}
