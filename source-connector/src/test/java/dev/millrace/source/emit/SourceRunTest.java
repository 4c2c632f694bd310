package dev.millrace.source.emit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.Op;
import dev.millrace.core.Origin;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.SourceBlock.Moment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SourceRunTest {
    private static final TopicSchema FEED = TopicSchema.of(
            new Origin("p", "db", "t"),
            "p.db.t",
            key -> key.field("id", Schema.OPTIONAL_INT32_SCHEMA),
            row -> row.field("id", Schema.OPTIONAL_INT32_SCHEMA));

    private final Scripted pump = new Scripted();

    @Test
    void anOffsetGoesOutOnlyWithTheLastSliceOfWhatItCovers() throws InterruptedException {
        pump.read(Op.READ, Op.READ, Op.READ);
        pump.read(Op.READ, Op.DELETE);

        assertThat(describe(pump.poll(2))).containsExactly("seq 256 at 0", "seq 512 at 0");
        assertThat(describe(pump.poll(2))).containsExactly("seq 768 at 1", "seq 1024 at 1");
        assertThat(describe(pump.poll(2))).containsExactly("seq 1280 at 1", "seq 1280 at 2");
        assertThat(pump.poll(2)).isEmpty();
    }

    @Test
    void waitsForMoreOnlyWithEmptyHands() throws InterruptedException {
        pump.read(Op.READ, Op.READ);
        pump.poll(1);
        pump.waits.clear();

        assertThat(pump.poll(1)).hasSize(1);
        assertThat(pump.waits).containsExactly(0L);
        assertThat(pump.poll(1)).isEmpty();
        assertThat(pump.waits.get(1)).isPositive();
    }

    @Test
    void whatCameBeforeAFailureGoesOut() throws InterruptedException {
        pump.read(Op.READ, Op.READ, Op.READ);
        assertThat(pump.poll(2)).hasSize(2);
        pump.failure = new IllegalStateException("broken");

        assertThat(pump.poll(2)).hasSize(1);
        assertThatThrownBy(() -> pump.poll(2)).isSameAs(pump.failure);
    }

    private static List<String> describe(List<SourceRecord> records) {
        return records.stream()
                .map(record -> "seq " + SeqStamp.of(record).seq() + " at "
                        + record.sourceOffset().get("batch"))
                .toList();
    }

    private static final class Scripted extends SourceRun {
        private final SourcePartition source = new SourcePartition(Map.of("server", "p"), Map.of("batch", 0));
        private final Queue<List<KeyedChange>> batches = new ArrayDeque<>();
        private final List<Long> waits = new ArrayList<>();
        private int admitted;
        private @Nullable RuntimeException failure;

        Scripted() {
            super(
                    new RecordEmitter(
                            SourceTerms.MYSQL,
                            new EmitSettings("p", true, true, 0, 1 << 20, 1 << 20, ErrorTolerance.of(Map.of(), 0))),
                    100);
            emitter.beginRun(100);
        }

        void read(Op... ops) {
            byte[] json = "{\"id\":1}".getBytes(UTF_8);
            batches.add(Stream.of(ops)
                    .map(op -> new KeyedChange(op, new RowKey(json), json, json))
                    .toList());
        }

        @Override
        protected boolean admit(long waitMillis) {
            waits.add(waitMillis);
            List<KeyedChange> changes = batches.poll();
            if (changes != null) {
                emitter.changes(source, FEED, Moment.outsideTheLog(0), changes, receipt -> {});
                emitter.reach(source, Map.of("batch", ++admitted));
            }
            return changes != null;
        }

        @Override
        protected void advance() {}

        @Override
        protected boolean isIdle() {
            return true;
        }

        @Override
        protected @Nullable RuntimeException failure() {
            return failure;
        }

        @Override
        public void close() {}
    }
}
