package dev.millrace.sink.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.mapping.DocumentShape;
import dev.millrace.testbed.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class SharedDocumentTest {
    private static final DocumentAddress ADDRESS = new DocumentAddress("i", "1", null);

    /** Whatever the order and the repetitions, each table's fields are those of its latest record. */
    @Test
    void endsWithEachTablesLatestRecord() {
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            List<RowWrite> writes = new ArrayList<>();
            Map<String, Map<String, Integer>> latest = new HashMap<>();
            for (int seq = 1; seq <= 12; seq++) {
                String table = "t" + random.nextInt(3);
                Map<String, Integer> row =
                        random.nextInt(3) == 0 ? Map.of() : Map.of("id", 1, table + "\"é" + random.nextInt(3), seq);
                latest.put(table, row);
                SinkDocument document = row.isEmpty()
                        ? null
                        : new SinkDocument(Json.write(row).getBytes(UTF_8), DocumentShape.UNKNOWN, seq, null);
                RowWrite write = new RowWrite(
                        new RecordRef(new TopicPartition(table, 0), seq),
                        new Destination(table, "i", null, true, null, true),
                        new ExternalVersion(ExternalVersion.Rule.LOWER, seq),
                        document,
                        ADDRESS,
                        null,
                        null,
                        null);
                writes.addAll(Collections.nCopies(1 + random.nextInt(2), write));
            }
            Collections.shuffle(writes, random);
            byte[] source = "{\"theirs\": 7}".getBytes(UTF_8);
            for (RowWrite write : writes) {
                SharedDocument document = new SharedDocument(source, 1, Set.of());
                document.write(
                        write,
                        ADDRESS,
                        write.document() == null ? null : write.document().json());
                source = document.source(0);
            }
            Map<String, Integer> expected = new HashMap<>(Map.of("theirs", 7));
            latest.values().forEach(expected::putAll);
            Object found = ((ObjectNode) Json.parse(new String(source, UTF_8))).without("_origin");
            assertThat(found).as("seed %d", seed).isEqualTo(Json.parse(Json.write(expected)));
        }
    }
}
