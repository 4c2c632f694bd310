package dev.millrace.source.emit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.Op;
import dev.millrace.core.Origin;
import dev.millrace.core.SourceBlock.Moment;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.junit.jupiter.api.Test;

class RecordEmitterTest {
    private final RecordEmitter emitter = new RecordEmitter(
            SourceTerms.MYSQL,
            new EmitSettings(
                    "p", true, true, 1, 1 << 20, 1 << 20, new ErrorTolerance("shop/1", 0, false), KeySchemas.of("")));

    @Test
    void eachTablesFirstChangesOfARunNameTheConnector() {
        emitter.beginRun(256);
        assertThat(namesIn("t", 60)).hasSize(60).containsOnly("shop/1");
        assertThat(namesIn("t", 60)).hasSize(4);
        assertThat(namesIn("t", 1)).isEmpty();
        assertThat(namesIn("u", 1)).hasSize(1);

        emitter.outrank(1 << 30);

        assertThat(namesIn("t", 1)).hasSize(1);
    }

    private List<String> namesIn(String table, int changes) {
        TopicSchema topic = TopicSchema.of(
                new Origin("p", "db", table),
                "p.db." + table,
                key -> key.field("id", Schema.OPTIONAL_INT32_SCHEMA),
                row -> row.field("id", Schema.OPTIONAL_INT32_SCHEMA));
        byte[] json = "{\"id\":1}".getBytes(UTF_8);
        emitter.changes(
                new SourcePartition(Map.of("server", "p"), Map.of("pos", 4)),
                topic,
                Moment.outsideTheLog(0),
                Collections.nCopies(changes, new KeyedChange(Op.READ, new RowKey(json), null, json)),
                receipt -> {});
        return emitter.takeAll().stream()
                .map(HeaderNames::connector)
                .filter(Objects::nonNull)
                .toList();
    }
}
