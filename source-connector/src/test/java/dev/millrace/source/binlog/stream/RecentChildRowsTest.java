package dev.millrace.source.binlog.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.ForeignKey;
import dev.millrace.source.mysql.sql.ForeignKey.Action;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RecentChildRowsTest {
    private final TableNode parent = new TableNode(new TableId("d", "parent"), null, List.of("code"));
    private final TableNode child = new TableNode(new TableId("d", "child"), null, List.of("id", "Code"));
    private final RecentChildRows recent = new RecentChildRows(0);

    @BeforeEach
    void join() {
        List<String> code = List.of("CODE");
        ForeignKeyEdge.join(
                new ForeignKey(child.id, code, parent.id, code, Action.CASCADE, Action.NONE), parent, child);
    }

    @Test
    void aParentFindsAllThatSomeCollationCouldTakeForItsChildren() {
        List<String> rows = List.of("[1,\"ab\"]", "[2,\"AB \"]", "[3,\"äb\"]", "[4,{}]", "[5,\"c\"]", "[6,null]");
        rows.forEach(row -> recent.add(child, key(row), 0));
        assertThat(find("\"aB\"", 0)).containsExactlyInAnyOrderElementsOf(rows.subList(0, 4));
        assertThat(find("\"ç\"", 0)).containsExactlyInAnyOrderElementsOf(rows.subList(0, 5));
    }

    @Test
    void numbersMatchByValue() {
        List.of("[1,10.0]", "[2,1.0]", "[3,-10]").forEach(row -> recent.add(child, key(row), 0));
        assertThat(find("10", 0)).containsExactly("[1,10.0]");
    }

    @Test
    void whatIsDroppedForItsAgeOrForRoomIsAdmitted() {
        recent.add(child, key("[1,1]"), 5);
        assertThat(recent.reachesBackTo(5)).isTrue();
        long later = Duration.ofMinutes(2).toNanos();
        assertThat(find("1", later)).isEmpty();
        assertThat(recent.reachesBackTo(5)).isFalse();

        for (int i = 0; i < 200_000; i++) {
            recent.add(child, key("[" + i + ",1]"), later + i);
        }
        assertThat(recent.reachesBackTo(later)).isFalse();
        assertThat(recent.reachesBackTo(later + 150_000)).isTrue();
        assertThat(find("1", later + 200_000)).hasSizeBetween(50_000, 100_000);
    }

    private List<String> find(String value, long now) {
        return recent.find(parent.toChildren.get(0), List.of(ColumnValues.of(key("[" + value + "]"))), now).stream()
                .map(RowKey::toString)
                .toList();
    }

    private static RowKey key(String json) {
        return new RowKey(json.getBytes(UTF_8));
    }
}
