package dev.millrace.sink.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.sink.Texts;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.ExternalVersion;
import dev.millrace.sink.flow.RecordRef;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkDocument;
import dev.millrace.sink.mapping.DocumentShape;
import java.io.IOException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class BulkBodyTest {
    @Test
    void anyTextStaysInItsPlace() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            List<BulkAction> actions =
                    Stream.generate(() -> action(random)).limit(4).toList();
            String body = body(actions).toString(UTF_8);
            assertThat(body).endsWith("\n");
            Iterator<String> lines = List.of(body.split("\n")).iterator();
            for (BulkAction action : actions) {
                JsonNode line = Json.MAPPER.readTree(lines.next()).get(action.document() == null ? "delete" : "index");
                assertThat(new DocumentAddress(
                                line.get("_index").asText(),
                                line.get("_id").asText(),
                                line.get("routing").asText()))
                        .isEqualTo(action.address());
                assertThat(line.get("version").asLong())
                        .isEqualTo(action.version().number());
                if (action.document() != null) {
                    check(action.write(), (ObjectNode) Json.MAPPER.readTree(lines.next()));
                }
            }
            assertThat(lines).isExhausted();
        }
    }

    @Test
    void aUsedArrayGivesTheSameBody() {
        Random random = new Random(2);
        BufferPool buffers = new BufferPool();
        Set<byte[]> arrays = new HashSet<>();
        for (int round = 0; round < 200; round++) {
            List<BulkAction> actions = Stream.generate(() -> action(random))
                    .limit(1 + random.nextInt(9))
                    .toList();
            BulkBody bulk = new BulkBody(actions, buffers::acquire, (index, shape) -> shape.names(), index -> 0);
            assertThat(bulk.toByteArray()).isEqualTo(body(actions).toByteArray());
            arrays.add(bulk.bytes());
            buffers.release(bulk.bytes());
        }
        assertThat(arrays).hasSizeLessThan(20);
    }

    private static void check(RowWrite write, ObjectNode sent) throws IOException {
        assertThat(sent.remove("_origin").get("table").asText())
                .isEqualTo(write.destination().table());
        SinkDocument.Join join = write.document().join();
        if (join != null) {
            assertThat(sent.remove(join.field()).get("parent").asText()).isEqualTo(join.parent());
        }
        assertThat((Object) sent)
                .isEqualTo(Json.MAPPER.readTree(write.document().json()));
    }

    private static BulkAction action(Random random) {
        ObjectNode row = Json.MAPPER.createObjectNode();
        for (int fields = random.nextInt(3); fields > 0; fields--) {
            row.put(Texts.next(random, 3), Texts.next(random, 9)).putObject("inner");
        }
        String json =
                random.nextBoolean() ? row.toString() : row.toPrettyString().replace("\n", "\r\n");
        SinkDocument.Join join = new SinkDocument.Join("kin" + Texts.next(random, 2), "child", Texts.next(random, 5));
        SinkDocument document =
                new SinkDocument(json.getBytes(UTF_8), DocumentShape.UNKNOWN, 1, random.nextBoolean() ? join : null);
        DocumentAddress address =
                new DocumentAddress(Texts.next(random, 5), Texts.next(random, 5), Texts.next(random, 5));
        ExternalVersion version = new ExternalVersion(ExternalVersion.Rule.LOWER, random.nextLong(Long.MAX_VALUE));
        return new BulkAction(
                address,
                version,
                new RowWrite(
                        new RecordRef(new TopicPartition("t", 0), 0),
                        new Destination(Texts.next(random, 5), "i", null, false, Texts.next(random, 5)),
                        version,
                        random.nextInt(4) == 0 ? null : document,
                        address,
                        Texts.next(random, 5),
                        null,
                        null));
    }

    private static BulkBody body(List<BulkAction> actions) {
        return new BulkBody(actions, byte[]::new, (index, shape) -> shape.names(), index -> 0);
    }
}
