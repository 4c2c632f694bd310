package dev.millrace.source.binlog.merge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.Op;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.core.Sweep;
import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.PassPacer;
import dev.millrace.source.emit.RecordEmitter;
import dev.millrace.source.emit.SourceTerms;
import dev.millrace.source.emit.TrackedRecord;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.ModelTables;
import dev.millrace.source.mysql.table.RowImage;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the simulation's one check, that the index converges, cannot see. */
class ChangeSequencerTest {
    private static final RereadRequest NO_REQUEST = RereadRequest.of("", "", "");
    private static final TableId ID = new TableId("db", "t");
    private static final CapturedTable TABLE = ModelTables.of(ID, 1);
    private static final long SERVER_CLOCK = 1_024_000;

    private final Deque<ReadRequest> reads = new ArrayDeque<>();
    private final BinlogMetrics metrics = new BinlogMetrics(() -> 0);
    private RecordEmitter emitter;
    private ChangeSequencer sequencer;
    private long millis;
    private long passLagMillis;
    private long position = 4;

    @Test
    void aRunBeginsAtTheServersClockOrAboveTheStoredSeq() {
        start(null, 0, NO_REQUEST);
        assertThat(SeqStamp.of(log(changes(Op.CREATE, 1)).get(0)).seq()).isEqualTo(SERVER_CLOCK);

        start(stored(5 * SERVER_CLOCK, ""), 0, NO_REQUEST);
        assertThat(SeqStamp.of(log(changes(Op.CREATE, 1)).get(0)).seq()).isGreaterThan(5 * SERVER_CLOCK);
    }

    @Test
    void aTombstoneFollowsADeleteWithTheSameStampAndOnlyItCarriesTheNewOffset() {
        start(null, 0, NO_REQUEST);

        List<SourceRecord> records = log(changes(Op.DELETE, 1));

        assertThat(records)
                .extracting(record -> record.sourceOffset().get("pos"))
                .map(Object::toString)
                .containsExactly("5", "6");
        assertThat(records.get(1).value()).isNull();
        assertThat(SeqStamp.of(records.get(1))).isEqualTo(SeqStamp.of(records.get(0)));
    }

    @Test
    void aHeartbeatCarriesThePositionOfAQuietTableAndOnlyWhenThatHasMoved() {
        start(null, 0, NO_REQUEST);
        assertThat(log()).isEmpty();

        millis += 1000;
        assertThat(drain()).singleElement().satisfies(beat -> {
            assertThat(beat.topic()).isEqualTo("__millrace-heartbeat.p");
            assertThat(BinlogOffsets.parse(beat.sourceOffset())
                            .position()
                            .point()
                            .offset())
                    .isEqualTo(position);
        });
        millis += 1000;
        assertThat(drain()).isEmpty();
    }

    @Test
    void aReadOfKeysSweepsNothing() {
        start(null, 0, NO_REQUEST);
        log(new BinlogItem.StaleKeys(ID, List.of(ModelTables.key(1)), RereadReason.CASCADE));

        List<SourceRecord> records = answer(TaskMessage.KeysExtent.first(1, List.of(ModelTables.key(1))), 1);

        assertThat(records).singleElement().matches(record -> !HeaderNames.isSignal(record));
        assertThat(sequencer.isSettled()).isTrue();
        assertThat(metrics.getKeysRereadByReason()).containsEntry("cascade", 1L);
    }

    /** The other server may be empty, and a key without a row would be sent as a delete that nothing holds. */
    @ParameterizedTest
    @EnumSource(names = {"POSITION_LOST", "FAILOVER"})
    void keysThatWaitAreNotReadFromAServerInDoubt(RereadReason doubt) {
        start(null, 0, NO_REQUEST);
        log(new BinlogItem.StaleKeys(ID, List.of(ModelTables.key(1), ModelTables.key(2)), RereadReason.JOIN));
        log(new BinlogItem.StaleKeys(ID, List.of(ModelTables.key(3)), RereadReason.JOIN));

        log(new BinlogItem.AllStale(doubt));

        assertThat(answer(TaskMessage.KeysExtent.first(1, List.of(ModelTables.key(1), ModelTables.key(2)))))
                .isEmpty();
        assertThat(reads).singleElement().isInstanceOf(ReadRequest.OfChunk.class);
        answer(new TaskMessage.ChunkExtent(null, true, -1));
        assertThat(reads).isEmpty();
    }

    @Test
    void aKeyThatIsAlwaysStaleAgainStillGoesOut() {
        start(null, 0, NO_REQUEST);
        BinlogItem hot = new BinlogItem.StaleKeys(ID, List.of(ModelTables.key(1)), RereadReason.PARTIAL_ROW);
        log(hot);
        log(hot);

        assertThat(answer(TaskMessage.KeysExtent.first(1, List.of(ModelTables.key(1))), 1))
                .hasSize(1);
        assertThat(reads).hasSize(1);
    }

    @Test
    void tooManyKeysBecomeAPass() {
        start(null, 0, NO_REQUEST);

        log(new BinlogItem.StaleKeys(
                ID, IntStream.range(0, 1000).mapToObj(ModelTables::key).toList(), RereadReason.CASCADE));

        assertThat(reads).singleElement().isInstanceOf(ReadRequest.OfChunk.class);
        assertThat(metrics.getPassesByReason()).containsEntry("too_many_keys", 1L);
    }

    @Test
    void aPassThatIsAskedForAgainFinishesAndRestsFirst() {
        start(null, 0, NO_REQUEST);
        log(new BinlogItem.AllStale(RereadReason.STATEMENT));
        log(new BinlogItem.AllStale(RereadReason.STATEMENT));

        answer(new TaskMessage.ChunkExtent("1", false, 2), 1);
        assertThat(((ReadRequest.OfChunk) reads.element()).after()).isEqualTo("1");
        assertThat(metrics.getPassRowsReadByTable()).isEqualTo(Map.of("db.t", 1L));
        answer(new TaskMessage.ChunkExtent("2", true, -1), 2);
        millis += 9_999;
        drain();
        assertThat(reads).isEmpty();

        millis += 1;
        drain();
        assertThat(((ReadRequest.OfChunk) reads.element()).after()).isNull();
    }

    @Test
    void theRestGrowsForWritesToOtherTablesButNotForThoseToOurs() {
        start(null, 0, NO_REQUEST);
        BinlogItem heartbeat = new BinlogItem.AllStale(RereadReason.STATEMENT_ELSEWHERE);
        log(heartbeat);
        for (int seconds : new int[] {10, 20, 40, 80, 160, 320, 640, 640}) {
            answer(new TaskMessage.ChunkExtent("1", true, -1), 1);
            millis += seconds * 1000L - 1;
            log(heartbeat);
            assertThat(reads).isEmpty();
            millis += 1;
            drain();
        }
        answer(new TaskMessage.ChunkExtent("1", true, -1), 1);
        log(new BinlogItem.AllStale(RereadReason.STATEMENT), heartbeat);
        millis += 10_000;
        drain();
        assertThat(reads).hasSize(1);
    }

    @Test
    void aThrottleShrinksAndSpacesChunks() {
        start(null, 8, NO_REQUEST);
        log(new BinlogItem.StaleTable(ID, RereadReason.FIRST_LOAD));
        assertThat(((ReadRequest.OfChunk) reads.element()).maxRows()).isEqualTo(2);

        answer(new TaskMessage.ChunkExtent("2", false, -1), 1, 2);
        millis += 249;
        drain();
        assertThat(reads).isEmpty();

        millis += 1;
        drain();
        assertThat(reads).hasSize(1);
    }

    @Test
    void aPassWaitsUntilItsSinksAreKnownWhileKeysAreStillRead() {
        passLagMillis = 400;
        start(null, 0, NO_REQUEST);
        log(new BinlogItem.StaleTable(ID, RereadReason.POSITION_LOST));

        answer(new TaskMessage.ChunkExtent("1", false, -1), 1);
        assertThat(reads).isEmpty();

        log(new BinlogItem.StaleKeys(ID, List.of(ModelTables.key(1)), RereadReason.CASCADE));
        assertThat(reads).singleElement().isInstanceOf(ReadRequest.OfKeys.class);
    }

    @Test
    void aFirstLoadIsNotPacedEvenAfterARestart() {
        passLagMillis = 400;
        start(null, 0, NO_REQUEST);
        log(new BinlogItem.StaleTable(ID, RereadReason.FIRST_LOAD));
        List<SourceRecord> records = answer(new TaskMessage.ChunkExtent("1", false, -1), 1);
        assertThat(reads).hasSize(1);

        start(BinlogOffsets.parse(records.get(0).sourceOffset()), 0, NO_REQUEST);
        answer(new TaskMessage.ChunkExtent("2", false, -1), 2);

        assertThat(((ReadRequest.OfChunk) reads.element()).after()).isEqualTo("2");
    }

    @Test
    void aRequestIsActedOnOnce() {
        RereadRequest request = RereadRequest.of("", "{\" DB.T \": [{\"id\": 7}]}", "1");

        start(stored(1, request.digest()), 0, request);
        assertThat(reads).isEmpty();

        start(stored(1, RereadRequest.of("", "{\" DB.T \": [{\"id\": 7}]}", "0").digest()), 0, request);
        assertThat(((ReadRequest.OfKeys) reads.element()).keys()).containsExactly(ModelTables.key(7));
    }

    @Test
    void aRequestedNameThatMatchesNoTableIsLoggedWithTheNearestOne() {
        PrintStream original = System.err;
        ByteArrayOutputStream logged = new ByteArrayOutputStream();
        System.setErr(new PrintStream(logged, true, UTF_8));
        try {
            start(stored(1, ""), 0, RereadRequest.of("db.tt, db.t", "", "1"));
        } finally {
            System.setErr(original);
        }

        assertThat(logged.toString(UTF_8))
                .containsOnlyOnce("matches no captured table")
                .contains("'db.tt'", "nearest name is db.t.");
    }

    @Test
    void markersWaitForTheProbesAndGoToEveryPartitionThatThoseFound() {
        start(null, 0, NO_REQUEST);
        List<SourceRecord> records = log(new BinlogItem.Truncated(ID));
        assertThat(drain()).isEmpty();

        while (Sweep.of(records.get(0)) == null) {
            records.forEach(probe -> acknowledge(probe, 2));
            records = drain();
        }

        assertThat(records).extracting(SourceRecord::kafkaPartition).containsExactly(0, 1, 2);
        assertThat(records).extracting(Sweep::of).containsOnly(new Sweep(SERVER_CLOCK, 3));
    }

    @Test
    void aDroppedMarkerIsAnError() {
        start(null, 0, NO_REQUEST);

        log(new BinlogItem.Truncated(ID)).forEach(record -> ((TrackedRecord) record).acknowledge(null));

        assertThatThrownBy(this::drain).hasMessageContainingAll("dropped a sweep marker for db.t", "HasHeaderKey");
    }

    @Test
    void recordsTakeRoomUntilKafkaHasThem() {
        start(null, 0, NO_REQUEST);

        List<SourceRecord> records =
                log(changes(Op.CREATE, IntStream.range(0, 200).toArray()));
        assertThat(emitter.hasRoom()).isFalse();

        records.forEach(record -> acknowledge(record, 0));
        drain();
        assertThat(emitter.hasRoom()).isTrue();
    }

    @Test
    void aRowTooLargeForKafkaIsNamed() {
        start(null, 0, NO_REQUEST);

        log(ofSize(1_500_000));
        assertThat(emitter.rowsPerhapsTooLarge())
                .singleElement()
                .asString()
                .contains("db.t", "{\"id\":1}", "max.message.bytes");

        assertThatThrownBy(() -> log(ofSize(2_500_000)))
                .hasMessageContainingAll("db.t", "{\"id\":1}", "max.request.size");
    }

    private void start(BinlogCheckpoint stored, int rowsPerSecond, RereadRequest request) {
        reads.clear();
        emitter = new RecordEmitter(
                SourceTerms.MYSQL,
                new EmitSettings("p", true, true, 1000, 100_000, 2_000_000, ErrorTolerance.of(Map.of(), 0)));
        sequencer = new ChangeSequencer(
                emitter,
                new RereadSettings(true, 100, rowsPerSecond, 10_000, 10_000, request),
                new PassPacer(passLagMillis, () -> millis),
                stored,
                reads::add,
                metrics,
                () -> "",
                () -> millis);
        sequencer.accept(new TaskMessage.Connected(SERVER_CLOCK));
        log(new BinlogItem.Defined(TABLE, null)).forEach(record -> acknowledge(record, 0));
    }

    private List<SourceRecord> drain() {
        sequencer.advance();
        return emitter.takeAll();
    }

    private List<SourceRecord> log(BinlogItem... items) {
        BinlogPoint point = new BinlogPoint("log", ++position);
        CommitBarrier barrier = new CommitBarrier(new ServerInfo(false, 80400, "s", false, false, true), null, point);
        sequencer.accept(new TaskMessage.BinlogBatch(
                List.of(items), new TaskMessage.StreamPosition(BinlogPosition.at(point), barrier), 0, 0));
        return drain();
    }

    private List<SourceRecord> answer(TaskMessage.Extent extent, int... keys) {
        reads.remove();
        List<RowImage> rows =
                IntStream.of(keys).mapToObj(key -> ModelTables.image(key, 0)).toList();
        sequencer.accept(new TaskMessage.Rows(rows, List.of(), extent));
        return drain();
    }

    private static BinlogCheckpoint stored(long seq, String request) {
        return new BinlogCheckpoint(
                BinlogPosition.at(new BinlogPoint("log", 4)), StoredTableStates.NONE, request, seq, 0, "");
    }

    private static BinlogItem changes(Op op, int... keys) {
        return item(IntStream.of(keys)
                .mapToObj(key -> new KeyedChange(op, ModelTables.key(key), null, null))
                .toList());
    }

    private static BinlogItem ofSize(int bytes) {
        return item(List.of(new KeyedChange(Op.CREATE, ModelTables.key(1), null, new byte[bytes])));
    }

    private static BinlogItem item(List<KeyedChange> changes) {
        return new BinlogItem.Changes(TABLE, Moment.outsideTheLog(0), changes);
    }

    private static void acknowledge(SourceRecord record, int partition) {
        ((TrackedRecord) record)
                .acknowledge(new RecordMetadata(new TopicPartition(record.topic(), partition), 0, 0, 0, 0, 0));
    }
}
