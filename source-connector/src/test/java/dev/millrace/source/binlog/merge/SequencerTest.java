package dev.millrace.source.binlog.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.HeaderNames;
import dev.millrace.core.Op;
import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.core.Stamp;
import dev.millrace.core.Sweep;
import dev.millrace.source.binlog.change.Barrier;
import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.Message;
import dev.millrace.source.binlog.change.Read;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.binlog.metrics.SourceMetrics;
import dev.millrace.source.binlog.offset.Checkpoint;
import dev.millrace.source.binlog.offset.Offsets;
import dev.millrace.source.binlog.offset.SavedTables;
import dev.millrace.source.binlog.protocol.LogPoint;
import dev.millrace.source.binlog.protocol.Position;
import dev.millrace.source.emit.Change;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.Emitter;
import dev.millrace.source.emit.Terms;
import dev.millrace.source.emit.TrackedRecord;
import dev.millrace.source.mysql.connection.Server;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Image;
import dev.millrace.source.mysql.table.ModelTables;
import dev.millrace.source.mysql.table.Table;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** What the simulation's one check, that the index converges, cannot see. */
class SequencerTest {
    private static final TableId ID = new TableId("db", "t");
    private static final Table TABLE = ModelTables.of(ID, 1);
    private static final long SERVER_CLOCK = 1_024_000;

    private final Deque<Read> reads = new ArrayDeque<>();
    private final SourceMetrics metrics = new SourceMetrics(() -> 0);
    private Emitter emitter;
    private Sequencer sequencer;
    private long millis;
    private long position = 4;

    @Test
    void aRunBeginsAtTheServersClockOrAboveTheStoredSeq() {
        start(null, 0, RereadRequest.NONE);
        assertThat(Stamp.of(log(changes(Op.CREATE, 1)).get(0)).seq()).isEqualTo(SERVER_CLOCK);

        start(stored(5 * SERVER_CLOCK, ""), 0, RereadRequest.NONE);
        assertThat(Stamp.of(log(changes(Op.CREATE, 1)).get(0)).seq()).isGreaterThan(5 * SERVER_CLOCK);
    }

    @Test
    void aTombstoneFollowsADeleteWithTheSameStampAndOnlyItCarriesTheNewOffset() {
        start(null, 0, RereadRequest.NONE);

        List<SourceRecord> records = log(changes(Op.DELETE, 1));

        assertThat(records)
                .extracting(record -> record.sourceOffset().get("pos"))
                .map(Object::toString)
                .containsExactly("5", "6");
        assertThat(records.get(1).value()).isNull();
        assertThat(Stamp.of(records.get(1))).isEqualTo(Stamp.of(records.get(0)));
    }

    @Test
    void aHeartbeatCarriesThePositionOfAQuietTableAndOnlyWhenThatHasMoved() {
        start(null, 0, RereadRequest.NONE);
        assertThat(log()).isEmpty();

        millis += 1000;
        assertThat(drain()).singleElement().satisfies(beat -> {
            assertThat(beat.topic()).isEqualTo("__millrace-heartbeat.p");
            assertThat(Offsets.parse(beat.sourceOffset()).position().point().offset())
                    .isEqualTo(position);
        });
        millis += 1000;
        assertThat(drain()).isEmpty();
    }

    @Test
    void aReadOfKeysSweepsNothing() {
        start(null, 0, RereadRequest.NONE);
        log(new LogItem.StaleKeys(ID, List.of(ModelTables.key(1)), Reason.CASCADE));

        List<SourceRecord> records = answer(Message.Keys.first(1, List.of(ModelTables.key(1))), 1);

        assertThat(records).singleElement().matches(record -> !HeaderNames.isSignal(record));
        assertThat(sequencer.isSettled()).isTrue();
        assertThat(metrics.getKeysRereadByReason()).containsEntry("cascade", 1L);
    }

    @Test
    void aKeyThatIsAlwaysStaleAgainStillGoesOut() {
        start(null, 0, RereadRequest.NONE);
        LogItem hot = new LogItem.StaleKeys(ID, List.of(ModelTables.key(1)), Reason.PARTIAL_ROW);
        log(hot);
        log(hot);

        assertThat(answer(Message.Keys.first(1, List.of(ModelTables.key(1))), 1))
                .hasSize(1);
        assertThat(reads).hasSize(1);
    }

    @Test
    void tooManyKeysBecomeAPass() {
        start(null, 0, RereadRequest.NONE);

        log(new LogItem.StaleKeys(
                ID, IntStream.range(0, 1000).mapToObj(ModelTables::key).toList(), Reason.CASCADE));

        assertThat(reads).singleElement().isInstanceOf(Read.OfChunk.class);
        assertThat(metrics.getPassesByReason()).containsEntry("too_many_keys", 1L);
    }

    @Test
    void aPassThatIsAskedForAgainFinishesAndRestsFirst() {
        start(null, 0, RereadRequest.NONE);
        log(new LogItem.AllStale(Reason.STATEMENT));
        log(new LogItem.AllStale(Reason.STATEMENT));

        answer(new Message.UpTo("1", false, 2), 1);
        assertThat(((Read.OfChunk) reads.element()).after()).isEqualTo("1");
        assertThat(metrics.getPassRowsReadByTable()).isEqualTo(Map.of("db.t", 1L));
        answer(new Message.UpTo("2", true, -1), 2);
        millis += 9_999;
        drain();
        assertThat(reads).isEmpty();

        millis += 1;
        drain();
        assertThat(((Read.OfChunk) reads.element()).after()).isNull();
    }

    @Test
    void aThrottleShrinksAndSpacesChunks() {
        start(null, 8, RereadRequest.NONE);
        log(new LogItem.StaleTable(ID, Reason.FIRST_LOAD));
        assertThat(((Read.OfChunk) reads.element()).maxRows()).isEqualTo(2);

        answer(new Message.UpTo("2", false, -1), 1, 2);
        millis += 249;
        drain();
        assertThat(reads).isEmpty();

        millis += 1;
        drain();
        assertThat(reads).hasSize(1);
    }

    @Test
    void aRequestIsActedOnOnce() {
        RereadRequest request = RereadRequest.of("", "{\" DB.T \": [{\"id\": 7}]}", "1");

        start(stored(1, request.digest()), 0, request);
        assertThat(reads).isEmpty();

        start(stored(1, RereadRequest.of("", "{\" DB.T \": [{\"id\": 7}]}", "0").digest()), 0, request);
        assertThat(((Read.OfKeys) reads.element()).keys()).containsExactly(ModelTables.key(7));
    }

    @Test
    void markersWaitForTheProbesAndGoToEveryPartitionThatThoseFound() {
        start(null, 0, RereadRequest.NONE);
        List<SourceRecord> records = log(new LogItem.Truncated(ID));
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
        start(null, 0, RereadRequest.NONE);

        log(new LogItem.Truncated(ID)).forEach(record -> ((TrackedRecord) record).acknowledge(null));

        assertThatThrownBy(this::drain).hasMessageContainingAll("dropped a sweep marker for db.t", "HasHeaderKey");
    }

    @Test
    void recordsTakeRoomUntilKafkaHasThem() {
        start(null, 0, RereadRequest.NONE);

        List<SourceRecord> records =
                log(changes(Op.CREATE, IntStream.range(0, 200).toArray()));
        assertThat(emitter.hasRoom()).isFalse();

        records.forEach(record -> acknowledge(record, 0));
        drain();
        assertThat(emitter.hasRoom()).isTrue();
    }

    @Test
    void aRowTooLargeForKafkaIsNamed() {
        start(null, 0, RereadRequest.NONE);

        log(ofSize(1_500_000));
        assertThat(emitter.rowsPerhapsTooLarge())
                .singleElement()
                .asString()
                .contains("db.t", "{\"id\":1}", "max.message.bytes");

        assertThatThrownBy(() -> log(ofSize(2_500_000)))
                .hasMessageContainingAll("db.t", "{\"id\":1}", "max.request.size");
    }

    private void start(Checkpoint stored, int rowsPerSecond, RereadRequest request) {
        reads.clear();
        emitter = new Emitter(Terms.MYSQL, new EmitSettings("p", true, true, 1000, 100_000, 2_000_000));
        sequencer = new Sequencer(
                emitter,
                new RereadSettings(true, 100, rowsPerSecond, 10_000, 10_000, request),
                stored,
                reads::add,
                metrics,
                () -> millis);
        sequencer.accept(new Message.Connected(SERVER_CLOCK));
        log(new LogItem.Defined(TABLE, null)).forEach(record -> acknowledge(record, 0));
    }

    private List<SourceRecord> drain() {
        sequencer.advance();
        return emitter.takeAll();
    }

    private List<SourceRecord> log(LogItem... items) {
        LogPoint point = new LogPoint("log", ++position);
        Barrier barrier = new Barrier(new Server(false, 80400, "s", false, false, true), null, point);
        sequencer.accept(new Message.LogBatch(List.of(items), new Message.Place(Position.at(point), barrier), 0, 0));
        return drain();
    }

    private List<SourceRecord> answer(Message.Extent extent, int... keys) {
        reads.remove();
        List<Image> rows =
                IntStream.of(keys).mapToObj(key -> ModelTables.image(key, 0)).toList();
        sequencer.accept(new Message.Rows(rows, List.of(), extent));
        return drain();
    }

    private static Checkpoint stored(long seq, String request) {
        return new Checkpoint(Position.at(new LogPoint("log", 4)), SavedTables.NONE, request, seq, 0);
    }

    private static LogItem changes(Op op, int... keys) {
        return item(IntStream.of(keys)
                .mapToObj(key -> new Change(op, ModelTables.key(key), null, null))
                .toList());
    }

    private static LogItem ofSize(int bytes) {
        return item(List.of(new Change(Op.CREATE, ModelTables.key(1), null, new byte[bytes])));
    }

    private static LogItem item(List<Change> changes) {
        return new LogItem.Changes(TABLE, Moment.outsideTheLog(0), changes);
    }

    private static void acknowledge(SourceRecord record, int partition) {
        ((TrackedRecord) record)
                .acknowledge(new RecordMetadata(new TopicPartition(record.topic(), partition), 0, 0, 0, 0, 0));
    }
}
