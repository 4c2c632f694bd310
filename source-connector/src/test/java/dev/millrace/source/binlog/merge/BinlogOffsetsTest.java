package dev.millrace.source.binlog.merge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.millrace.core.Json;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.binlog.protocol.Gtids;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.mysql.connection.TableId;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.Test;

class BinlogOffsetsTest {
    private static final String UUID = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
    private static final BinlogPosition POSITION = new BinlogPosition(
            UUID, new BinlogPoint("binlog.000007", 5_000_000_000L), 1_700_000_000, Gtids.parse(UUID + ":1-9"), 3);
    private static final Map<TableId, StoredTableState> TABLES = Map.of(
            new TableId("shop", "orders"),
            new StoredTableState(
                    -5,
                    3,
                    RereadReason.STATEMENT,
                    new PassProgress(100, -5, "[7]", false, 0),
                    90,
                    "",
                    List.of(key("{\"id\":\"é\"}")),
                    null),
            new TableId("shop.eu", "größe"),
            new StoredTableState(7, 1, null, null, 0, "", List.of(), null));
    private static final BinlogCheckpoint CHECKPOINT =
            new BinlogCheckpoint(POSITION, new StoredTableStates(TABLES, Map.of()), "digest", 123, 456, "");

    @Test
    void troubleAndCreationTimesComeBack() {
        TableId held = new TableId("d", "held");
        TableTrouble trouble = new TableTrouble(TableTrouble.Kind.MISSING, "d.held: why");
        StoredTableStates tables = new StoredTableStates(
                Map.of(held, new StoredTableState(0, 1, null, null, 0, "", List.of(), trouble)),
                Map.of(held, 7L, new TableId("d", "embedded"), 8L));

        StoredTableStates read =
                BinlogOffsets.parse(BinlogOffsets.of(CHECKPOINT.with(tables))).tables();

        assertThat(read.byId()).isEqualTo(tables.byId());
        assertThat(read.creationTimes()).isEqualTo(tables.creationTimes());
    }

    @Test
    void theStoredFormatOfVersionOneOpens() throws IOException {
        Map<String, Object> stored = Json.MAPPER.readValue(
                BinlogOffsetsTest.class.getResourceAsStream("version-1.json"), new TypeReference<>() {});

        BinlogCheckpoint read = BinlogOffsets.parse(stored);

        assertThat(read.with(CHECKPOINT.tables())).isEqualTo(CHECKPOINT);
        assertThat(read.tables().byId()).isEqualTo(TABLES);
    }

    @Test
    void anyTablesComeBackAsTheyWere() {
        for (long seed = 0; seed < 300; seed++) {
            Map<TableId, StoredTableState> tables = randomTables(new Random(seed));

            BinlogCheckpoint read =
                    BinlogOffsets.parse(BinlogOffsets.of(CHECKPOINT.with(new StoredTableStates(tables, Map.of()))));

            assertThat(read.tables().byId()).as("seed %d", seed).isEqualTo(tables);
            assertThat(read.position()).isEqualTo(POSITION);
        }
    }

    @Test
    void twoThousandTablesOfDifferentLayoutsTakeUnderFiftyKilobytes() throws IOException {
        Random random = new Random(1);
        Map<TableId, StoredTableState> tables = new HashMap<>();
        for (int i = 0; i < 2000; i++) {
            tables.put(
                    new TableId("tenant_" + i / 40, "customer_orders_" + i),
                    new StoredTableState(random.nextLong(), 3, RereadReason.FIRST_LOAD, null, 0, "", List.of(), null));
        }

        assertThat(Json.MAPPER.writeValueAsBytes(
                        BinlogOffsets.of(CHECKPOINT.with(new StoredTableStates(tables, Map.of())))))
                .hasSizeLessThan(50_000);
    }

    @Test
    void anEditedPointOutranksTheGtidsThatWereLeftBesideIt() {
        assertThat(edited("pos", 4).position()).isEqualTo(BinlogPosition.at(new BinlogPoint("binlog.000007", 4)));
    }

    @Test
    void editedGtidsOutrankThePointThatWasLeftBesideThem() {
        assertThat(edited("gtids", UUID + ":1-3").position())
                .isEqualTo(BinlogPosition.at(BinlogPoint.NONE).withGtids(Gtids.parse(UUID + ":1-3")));
    }

    @Test
    void aFileAndAPositionSuffice() {
        BinlogCheckpoint read = BinlogOffsets.parse(Map.of("file", " binlog.000002 ", "pos", "157"));

        assertThat(read.position()).isEqualTo(BinlogPosition.at(new BinlogPoint("binlog.000002", 157)));
        assertThat(read.tables().byId()).isEmpty();
    }

    @Test
    void whatCannotBeUsedIsRefusedWithTheRemedy() {
        assertThatThrownBy(() -> BinlogOffsets.parse(Map.of("pos", 157)))
                .hasMessageContaining("needs gtids, or a file");
        assertThatThrownBy(() -> edited("pos", "soon")).hasMessageContaining("pos must be a whole number");
        assertThatThrownBy(() -> edited("gtids", "x:y:z")).isInstanceOf(ConnectException.class);
        assertThatThrownBy(() -> edited("tables", "AAAA")).hasMessageContaining("leave them out");
        assertThatThrownBy(() -> edited("version", 2)).hasMessageContaining("a later release");
    }

    @Test
    void laterRunsFromOneCheckpointBeginHigher() {
        assertThat(CHECKPOINT.nextRunAtLeast(0)).isGreaterThan(CHECKPOINT.seq() + 100_000_000);
        assertThat(CHECKPOINT.nextRunAtLeast(2000)).isGreaterThan(CHECKPOINT.nextRunAtLeast(1000));
    }

    private static BinlogCheckpoint edited(String field, Object value) {
        Map<String, Object> offset = new HashMap<>(BinlogOffsets.of(CHECKPOINT));
        offset.put(field, value);
        return BinlogOffsets.parse(offset);
    }

    private static Map<TableId, StoredTableState> randomTables(Random random) {
        Map<TableId, StoredTableState> tables = new HashMap<>();
        for (int i = random.nextInt(6); i > 0; i--) {
            PassProgress pass = new PassProgress(
                    random.nextLong(),
                    random.nextLong(),
                    random.nextBoolean() ? null : text(random),
                    random.nextBoolean(),
                    random.nextInt(1000));
            tables.put(
                    new TableId(text(random), text(random)),
                    new StoredTableState(
                            random.nextLong(),
                            random.nextInt(100),
                            random.nextBoolean()
                                    ? null
                                    : RereadReason.values()[random.nextInt(RereadReason.values().length)],
                            random.nextBoolean() ? null : pass,
                            random.nextBoolean() ? 0 : random.nextLong(),
                            random.nextBoolean() ? "" : text(random),
                            random.ints(random.nextInt(3))
                                    .mapToObj(unused -> key(text(random)))
                                    .toList(),
                            null));
        }
        return tables;
    }

    private static String text(Random random) {
        int[] letters = "a./\\\"`\n é😀".codePoints().toArray();
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(4), 0, letters.length).forEach(i -> text.appendCodePoint(letters[i]));
        return text.toString();
    }

    private static RowKey key(String json) {
        return new RowKey(json.getBytes(UTF_8));
    }
}
