package dev.millrace.source.binlog.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.millrace.source.mysql.connection.ByteReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GtidsTest {
    private static final String A = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
    private static final String B = "ffffffff-0000-11e1-9e33-00000000000b";
    private static final List<String> SOURCES = List.of(A, B, A + ":t", A + ":_9", B + ":" + "x".repeat(32));

    private final Random random = new Random(11);

    @Test
    void aSetHoldsWhatWasAddedInAnyOrderAndSurvivesBothOfItsForms() {
        for (int round = 0; round < 1_000; round++) {
            List<String> sources = SOURCES.subList(0, 1 + random.nextInt(SOURCES.size()));
            long base = random.nextBoolean() ? 1 : Long.MAX_VALUE - 40;
            List<String> added = new ArrayList<>();
            Gtids set = Gtids.parse("", false);
            for (int i = random.nextInt(80); i > 0; i--) {
                Gtid gtid = new Gtid(sources.get(random.nextInt(sources.size())), base + random.nextInt(40), false);
                String textBefore = set.toString();
                Gtids earlier = set;
                set = set.with(gtid);
                added.add(gtid.toString());
                assertThat(earlier).hasToString(textBefore);
            }
            assertThat(members(set)).isEqualTo(new TreeSet<>(added));
            assertThat(set.isEmpty()).isEqualTo(added.isEmpty());
            assertThat(Gtids.parse(set.toString())).isEqualTo(set);
            assertThat(MySqlGtids.decode(new ByteReader(((MySqlGtids) set).encode())))
                    .isEqualTo(set);
            Collections.shuffle(added, random);
            assertThat(Gtids.parse(String.join(" ,\r\n", added).toUpperCase(Locale.ROOT)))
                    .isEqualTo(set);
        }
    }

    @Test
    void rangesThatTouchAreJoinedAndATagHoldsUntilTheNext() {
        assertThat(Gtids.parse(A + ":7-9:1-3:4:2-3:t:5:6:u:1," + A + ":11"))
                .hasToString(A + ":1-4:7-9:11," + A + ":t:5-6," + A + ":u:1");
    }

    @Test
    void aSetWithVeryManyGapsIsRead() {
        String gaps = LongStream.range(0, 300_000)
                .mapToObj(i -> Long.toString(600_000 - 2 * i))
                .collect(Collectors.joining(":"));
        assertThat(Gtids.parse(A + ":" + gaps).toString())
                .startsWith(A + ":2:4:")
                .endsWith(":599998:600000");
    }

    @Test
    void eachMariaDbDomainKeepsItsLatestWhateverItsNumber() {
        Map<Long, String> latest = new HashMap<>();
        Gtids set = Gtids.parse("", true);
        for (int i = 0; i < 1_000; i++) {
            long domain = List.of(0L, 2L, 10L, 0xFFFF_FFFFL).get(random.nextInt(4));
            Gtid gtid = new Gtid(domain + "-" + random.nextInt(3), random.nextLong(), true);
            latest.put(domain, gtid.toString());
            set = set.with(gtid);
            assertThat(set.toString().split(",", -1)).containsExactlyInAnyOrderElementsOf(latest.values());
            assertThat(Gtids.parse(set.toString())).isEqualTo(set);
        }
        assertThat(Gtids.parse(" 01-002-3 ,\n0-1-9")).hasToString("0-1-9,1-2-3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                A,
                A + ":",
                A + ":0",
                A + ":5-4",
                A + ":1-",
                A + ":1,",
                A + ":9x:1",
                "x:1",
                A + ":9223372036854775807",
                A + ":9999999999999999999",
                A + ":1';--",
                "0-1",
                "0-1-2,",
                "0-1-2,0-2-3",
                "4294967296-1-1",
                "0-1-18446744073709551616",
                "0-1-2'"
            })
    void whatNoServerWouldAcceptIsRefused(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Gtids.parse(text)).withMessageContaining("GTID");
    }

    @Test
    void filesAreOrderedBeyondSixDigits() {
        assertThat(List.of(
                        BinlogPoint.NONE,
                        new BinlogPoint("binlog.000009", 4),
                        new BinlogPoint("binlog.000009", 5L << 30),
                        new BinlogPoint("binlog.999999", 4),
                        new BinlogPoint("binlog.1000000", 4)))
                .isSorted();
    }

    private static Set<String> members(Gtids set) {
        Set<String> members = new TreeSet<>();
        ((MySqlGtids) set)
                .bySource()
                .forEach((source, ranges) -> ranges.stream()
                        .flatMapToLong(range -> LongStream.rangeClosed(range.first(), range.last()))
                        .forEach(number -> members.add(source + ":" + number)));
        return members;
    }
}
