package dev.millrace.source.poll.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.Op;
import dev.millrace.core.Origin;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.Sweep;
import dev.millrace.core.SweepCause;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RecordEmitter;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.SourceTerms;
import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.emit.TrackedRecord;
import dev.millrace.source.poll.engine.PageReader.Doubt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** The parts of a {@link PollingRun} that need no thread. */
class PollingRunTest {
    private static final EmitSettings SETTINGS =
            new EmitSettings("p", true, true, 1, 1 << 20, 1 << 20, ErrorTolerance.of(Map.of(), 0));
    private static final TopicSchema SCHEMA = TopicSchema.of(new Origin("p", "", "a"), "p.a", key -> key, null);

    private final RecordEmitter emitter = new RecordEmitter(SourceTerms.MYSQL, SETTINGS);
    private final PageEmitter pages = new PageEmitter(emitter, new PollPartitions("p", "index"), new PollingMetrics());

    @Test
    void outranksWhatAnotherTaskSentThoughTheServersClockIsBehind() {
        pages.accept(new PollMessage.Clock(1_024));
        open("a", Map.of());
        pages.accept(rows("a", 1, false));
        open("b", Map.of("seq", 5_000_000_000L, "ts_ms", System.currentTimeMillis()));
        pages.accept(rows("b", 1, false));

        List<SourceRecord> records = drain(0);

        assertThat(SeqStamp.of(records.get(0)).seq()).isEqualTo(1_024);
        assertThat(SeqStamp.of(records.get(1)).run()).isGreaterThan(5_000_000_000L);
    }

    @Test
    void onlyThePagesLastRecordMovesItsOwnTablesOffset() {
        pages.accept(new PollMessage.Clock(1_024));
        open("a", Map.of("cursor", "stored"));
        open("b", Map.of());
        pages.accept(rows("a", 2, false));
        pages.accept(rows("b", 0, false));

        assertThat(drain(0))
                .map(record -> record.sourcePartition().get("index") + " "
                        + record.sourceOffset().get("cursor"))
                .containsExactly("a stored", "a a2", "a a2", "b b0");
    }

    @Test
    void aPassThatOutlivesItsTaskSweepsBelowItsOwnBeginning() {
        pages.accept(new PollMessage.Clock(1_024));
        open("a", Map.of("pass_below", 77));
        pages.accept(rows("a", 1, true));

        assertThat(sweeps()).containsExactly(new Sweep(77, 1));
    }

    @Test
    void aSweepThatWasOwedGoesOutAfterARestart() {
        pages.accept(new PollMessage.Clock(1_024));
        open("a", Map.of("sweep_below", "78"));
        pages.accept(rows("a", 0, false));

        assertThat(sweeps()).containsExactly(new Sweep(78, 1));
    }

    @Test
    void doubtsTheOlderDocumentsOnlyAfterAChangeOfServer() {
        pages.accept(new PollMessage.Clock(1_024));
        open("a", Map.of("partitions", 1, "server_identity", "old"));

        assertThat(causeOfPass(Map.of("server_identity", "old")).doubtBelow()).isZero();
        long seqAtChange = emitter.nextSeq();
        SweepCause cause = causeOfPass(Map.of("server_identity", "new"));

        assertThat(cause.kind()).isEqualTo(SweepCause.Kind.SKIPPING_PASS);
        assertThat(cause.doubtBelow()).isEqualTo(seqAtChange);
    }

    @Test
    void aRequestedPassVouchesForANewServer() {
        pages.accept(new PollMessage.Clock(1_024));
        open("a", Map.of("partitions", 1, "server_identity", "old"));

        SweepCause cause = causeOfPass(Map.of("server_identity", "new", "requested", true));

        assertThat(cause.kind()).isEqualTo(SweepCause.Kind.REQUESTED_PASS);
        assertThat(cause.reason()).isEqualTo("the reread settings ask for it");
        assertThat(cause.doubtBelow()).isZero();
    }

    @Test
    void aPassComesEarlyAsFarAsTheTableIsSmall() {
        PassSchedule passes =
                new PassSchedule(new StoredOffset(Map.of("pass_rows", 6_000, "pass_ended_ms", 1)), 3_600_000);

        assertThat(passes.isDue(Doubt.LIKELY, 59_000)).isFalse();
        assertThat(passes.isDue(Doubt.LIKELY, 61_000)).isTrue();
        assertThat(passes.isDue(Doubt.POSSIBLE, 61_000)).isFalse();
        assertThat(passes.isDue(Doubt.POSSIBLE, 3_600_001)).isTrue();
        assertThat(passes.isDue(Doubt.NONE, Long.MAX_VALUE)).isFalse();
    }

    @Test
    void eachNameFallsToOneTaskAndKnownOnesEvenly() {
        List<String> known = List.of("f", "${file:x}", "b", "c", "a", "e");
        List<Map<String, String>> settings = IntStream.range(0, 3)
                .mapToObj(task -> TaskShare.taskSettings(Map.of(), task, 3, known))
                .toList();
        List<TaskShare> shares = settings.stream().map(TaskShare::of).toList();

        assertThat(settings.toString()).doesNotContain("${");
        assertThat(shares)
                .allSatisfy(
                        share -> assertThat(known).filteredOn(share::includes).hasSize(2));
        assertThat(shares).filteredOn(share -> share.includes("new")).hasSize(1);
    }

    private void open(String name, Map<String, ?> offset) {
        pages.accept(new PollMessage.Stored(name, PollOffsets.checked(offset)));
    }

    private static PollMessage rows(String name, int count, boolean endsPass) {
        byte[] empty = {'{', '}'};
        List<KeyedChange> changes =
                Collections.nCopies(count, new KeyedChange(Op.READ, new RowKey(empty), null, empty));
        return new PollMessage.Rows(name, SCHEMA, changes, Map.of("cursor", name + count), false, endsPass);
    }

    private SweepCause causeOfPass(Map<String, Object> state) {
        pages.accept(new PollMessage.Rows("a", SCHEMA, List.of(), state, true, false));
        pages.accept(new PollMessage.Rows("a", SCHEMA, List.of(), state, false, true));
        List<SourceRecord> markers = markers();
        assertThat(markers).hasSize(1);
        return SweepCause.of(markers.get(0));
    }

    private List<Sweep> sweeps() {
        return markers().stream().map(Sweep::of).toList();
    }

    private List<SourceRecord> markers() {
        List<SourceRecord> all = new ArrayList<>();
        for (int turn = 0; turn < 5; turn++) {
            for (SourceRecord record : drain(turn)) {
                ((TrackedRecord) record).acknowledge(new RecordMetadata(new TopicPartition("t", 0), 0, 0, 0, 0, 0));
                all.add(record);
            }
        }
        return all.stream().filter(record -> Sweep.of(record) != null).toList();
    }

    private List<SourceRecord> drain(long millis) {
        pages.advance(millis);
        return emitter.takeAll();
    }
}
