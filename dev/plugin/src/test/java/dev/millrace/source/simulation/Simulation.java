package dev.millrace.source.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.SeqStamp;
import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.ReaderFindings;
import dev.millrace.source.binlog.change.TaskInbox;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.binlog.merge.BinlogCheckpoint;
import dev.millrace.source.binlog.merge.BinlogMetrics;
import dev.millrace.source.binlog.merge.BinlogOffsets;
import dev.millrace.source.binlog.merge.ChangeSequencer;
import dev.millrace.source.binlog.merge.RereadRequest;
import dev.millrace.source.binlog.merge.RereadSettings;
import dev.millrace.source.binlog.merge.StoredTableState;
import dev.millrace.source.binlog.merge.StoredTableStates;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.stream.ModelStream;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.RecordEmitter;
import dev.millrace.source.emit.SourceTerms;
import dev.millrace.source.mysql.connection.TableId;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * One seeded schedule: the real classes of source and sink between a model database and a model index, with a step of
 * one at a time. No live row's document may ever be swept, and at rest the index must equal the tables.
 */
final class Simulation {
    private static final int STEPS = 500;
    private static final int STEPS_WHILE_HIDDEN = 30;
    private static final int MISFORTUNES = 24;
    private static final int STEPS_TO_SETTLE = 20_000;

    private final Random random;
    private final Flaw flaw;
    private final ModelDatabase database;
    private final ModelKafka kafka;
    private final ModelIndex index;
    private final ModelSink sink;
    /** Whether the connectors run with errors.tolerance=all, and so pass over the rows that fail. */
    private final boolean isTolerant;
    /** Whether transforms and Kafka fail on rows too, and not only the index. */
    private final boolean failsEverywhere;
    /** For each seq, how many entries of the log the source had seen take effect, in the stream and in its reads. */
    private final NavigableMap<Long, Integer> seenEntries = new TreeMap<>();

    private final boolean exactBarrier;
    /** Some schedules crash at almost any step, and others run long enough to finish things. */
    private final int crashOdds;
    /** Some faults show only when one misfortune strikes again and again. */
    private final int usualMisfortune;

    private Task task;
    private long millis;
    private boolean quiet;
    private boolean mayMissDrops;

    private String wronglySwept;
    private RereadRequest request = RereadRequest.of("", "", "");

    Simulation(long seed, Flaw flaw) {
        this.flaw = flaw;
        random = new Random(seed);
        database = new ModelDatabase(random);
        kafka = new ModelKafka(random, flaw);
        index = new ModelIndex(random, flaw, this::checkSwept);
        index.isPicky = random.nextBoolean();
        index.omitsHashes = random.nextInt(4) == 0;
        isTolerant = index.isPicky && random.nextBoolean();
        failsEverywhere = isTolerant && random.nextBoolean();
        sink = new ModelSink(kafka, index, isTolerant, flaw, random, () -> millis);
        exactBarrier = random.nextBoolean();
        crashOdds = 1 << random.nextInt(5);
        usualMisfortune = random.nextInt(MISFORTUNES);
    }

    /** What is wrong with the index once writes have stopped and the pipeline has caught up. */
    Optional<String> run() throws Exception {
        task = new Task();
        for (int step = random.nextInt(STEPS); step > 0; step--) {
            step();
        }
        quiet = true;
        database.grantAll();
        index.isPicky = false;
        boolean settles = settle();
        if (settles && (isTolerant || sink.reportsProblem())) {
            settles = settleAfterRequest();
        }
        Optional<String> fault = fault(settles);
        if (fault.isPresent()) {
            return fault;
        }
        return random.nextInt(8) == 0 ? faultAfterEdit() : sweptWhileHidden();
    }

    private Optional<String> fault(boolean settles) {
        if (wronglySwept != null || !settles) {
            return Optional.of(wronglySwept != null ? wronglySwept : "it never settles");
        }
        return ModelDatabase.TABLES.stream()
                .filter(table -> database.latest(table).exists() || !mayMissDrops)
                .filter(table ->
                        !index.rows(table).equals(database.latest(table).rows()))
                .map(table -> table + " is " + database.latest(table).rows() + ", and its index " + index.rows(table))
                .findFirst();
    }

    /** An operator asks for a pass over every table, as the manual says of whatever is reported. */
    private boolean settleAfterRequest() throws Exception {
        request = RereadRequest.of(".*", "", Long.toString(millis));
        kafka.isRequested = true;
        restartSource();
        return settle() && !sink.reportsProblem();
    }

    /** A document that was edited by hand keeps its hash, and a requested pass must mend it all the same. */
    private Optional<String> faultAfterEdit() throws Exception {
        index.editByHand();
        return fault(settleAfterRequest());
    }

    private boolean settle() throws Exception {
        for (int step = 0; step < STEPS_TO_SETTLE; step++) {
            if (isCaughtUp() && sink.isCaughtUp()) {
                return true;
            }
            step();
        }
        return false;
    }

    private void catchSinkUp() {
        for (int step = 0; !sink.isCaughtUp(); step++) {
            assertThat(step).as("the sink's steps to the end").isLessThan(STEPS_TO_SETTLE);
            millis += 100;
            sink.step(false);
        }
    }

    /** A replay may send an old TRUNCATE again, and a read may come before a commit. A live row was there for both. */
    private void checkSwept(ModelIndex.Stored document) {
        int since = Collections.min(seenEntries.tailMap(document.seq()).values());
        if (database.hasExistedSince(since, document.table(), document.key())) {
            wronglySwept =
                    document.table() + " has always had row " + document.key() + ", and its index lost it to a sweep";
        }
    }

    /** With no writes any more, a table that is hidden must keep every document whose row is there. */
    private Optional<String> sweptWhileHidden() throws Exception {
        TableId table = ModelDatabase.TABLES.get(0);
        Map<Integer, Integer> before = index.rows(table);
        database.revoke(table);
        task.stream.lookAtCatalog(false);
        for (int step = 0; step < STEPS_WHILE_HIDDEN; step++) {
            step();
        }
        catchSinkUp();
        return before.equals(index.rows(table)) || !database.latest(table).exists()
                ? Optional.empty()
                : Optional.of(table + " is only hidden, and its index " + index.rows(table));
    }

    private boolean isCaughtUp() throws Exception {
        if (!task.stream.isCaughtUp()) {
            return false;
        }
        task.stream.lookAtCatalog(true);
        task.poll(Integer.MAX_VALUE);
        return task.sequencer.isSettled() && !kafka.isSending();
    }

    private void step() throws Exception {
        millis += random.nextInt(100);
        switch (random.nextInt(14)) {
            case 0, 1 -> write();
            case 2 -> database.commitOne();
            case 3, 4 -> task.stream.read(1 + random.nextInt(3), task.findings.takeSuspects());
            case 5 -> task.select();
            case 6 -> task.answer();
            case 7 -> task.poll(1 + random.nextInt(4));
            case 8 -> kafka.deliverSome(failsEverywhere && !quiet);
            case 9 -> kafka.storeOffset();
            case 10, 12 -> sink.step(failsEverywhere && !quiet);
            case 11 -> task.stream.lookAtCatalog(false);
            default -> misfortune();
        }
        if (random.nextBoolean()) {
            task.poll(1);
        }
    }

    private void write() {
        if (!quiet) {
            database.write();
        }
    }

    private void misfortune() throws Exception {
        if (quiet || random.nextInt(crashOdds) != 0) {
            return;
        }
        int dice = random.nextInt(3) == 0 ? usualMisfortune : random.nextInt(MISFORTUNES);
        if (dice >= 12) {
            switch (dice) {
                case 12, 13 -> database.revokeOrGrant();
                case 14, 15 -> sink.restart();
                case 16 -> index.raiseVersions();
                case 17, 18 -> kafka.addPartition();
                case 19 -> index.forgetDeletes();
                case 20 -> sink.rebalance();
                case 21 -> index.refreshAll();
                default -> index.omitsHashes = false;
            }
            return;
        }
        if (dice == 0) {
            database.purge();
        }
        if (dice == 1 || (dice == 0 && random.nextBoolean())) {
            task.stream.connect();
            return;
        }
        if (dice == 2) {
            kafka.resetOffset();
        } else if (sink.isCaughtUp() && random.nextBoolean()) {
            kafka.recreateTopics();
            sink.restartWithoutCommits();
        }
        restartSource();
    }

    private void restartSource() throws Exception {
        kafka.loseProducer();
        millis++;
        task = new Task();
    }

    private BinlogCheckpoint stored() {
        BinlogCheckpoint stored = kafka.storedOffset() == null ? null : BinlogOffsets.parse(kafka.storedOffset());
        // A table's documents outlive a DROP that neither the offset nor the log can tell of.
        mayMissDrops |= task != null
                && (stored == null
                        || (database.isPurged(
                                        ModelDatabase.entries(stored.position().point()))
                                && !stored.tables().byId().keySet().containsAll(ModelDatabase.TABLES)));
        if (stored == null || flaw != Flaw.OFFSET_WITHOUT_ITS_WORK) {
            return stored;
        }
        Map<TableId, StoredTableState> bare = new HashMap<>();
        stored.tables()
                .byId()
                .forEach((id, table) ->
                        bare.put(id, new StoredTableState(table.fingerprint(), 0, null, null, 0, "", List.of(), null)));
        return stored.with(new StoredTableStates(bare, Map.of()));
    }

    /** One run of the source task. */
    private final class Task {
        final TaskInbox inbox = new TaskInbox(Integer.MAX_VALUE);
        final ReaderFindings findings = new ReaderFindings();
        final RecordEmitter emitter;
        final ChangeSequencer sequencer;
        final ModelStream stream;
        int entriesBefore;
        ReadRequest asked;
        TaskMessage.Answer selected;

        Task() throws Exception {
            BinlogCheckpoint stored = stored();
            long keyBytes = random.nextBoolean() ? 200 : 1 << 20;
            emitter = new RecordEmitter(
                    SourceTerms.MYSQL,
                    new EmitSettings(
                            "p",
                            random.nextBoolean(),
                            flaw != Flaw.NO_SWEEPS,
                            200,
                            1 << 20,
                            1 << 20,
                            new ErrorTolerance("source", 0, failsEverywhere)));
            sequencer = new ChangeSequencer(
                    emitter,
                    new RereadSettings(true, 2 + random.nextInt(7), 0, 500, keyBytes, request),
                    // The stored seq goes by the real clock, which does not move as the model's does.
                    stored == null ? null : new BinlogCheckpoint(stored.position(), stored.tables(), "", 0, 0, ""),
                    read -> asked = read,
                    new BinlogMetrics(() -> 0),
                    () -> "",
                    () -> millis);
            stream = new ModelStream(database, inbox, stored, flaw == Flaw.HIDDEN_COUNTS_AS_GONE, () -> {
                if (random.nextInt(4) == 0) {
                    write();
                }
            });
            inbox.post(new TaskMessage.Connected(1 + millis * 256_000_000));
            stream.connect();
        }

        void select() {
            if (asked != null) {
                seenEntries.merge(emitter.nextSeq(), database.committedEntries(), Math::min);
                selected = new ModelReader(database, findings, random, exactBarrier, flaw).answer(asked);
                asked = null;
            }
        }

        void answer() {
            if (selected != null) {
                inbox.post(selected);
                selected = null;
            }
        }

        void poll(int messages) throws InterruptedException {
            TaskMessage message;
            for (int taken = 0; taken < messages && (message = inbox.take(0)) != null; taken++) {
                sequencer.accept(message);
            }
            sequencer.advance();
            emitter.take(messages == Integer.MAX_VALUE ? messages : 1 + random.nextInt(20))
                    .forEach(this::send);
        }

        private void send(SourceRecord record) {
            SeqStamp stamp = SeqStamp.of(record);
            if (stamp != null) {
                seenEntries.merge(stamp.seq(), entriesBefore, Math::min);
            }
            // A record's own offset may lie past later events of its batch, so it counts only for the next record.
            if (record.sourceOffset().get("pos") instanceof Long position) {
                entriesBefore = ModelDatabase.entries(new BinlogPoint("log", position));
            }
            kafka.send(record);
        }
    }
}
