package dev.millrace.source.poll.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SentRowsTest {
    @Test
    void behavesAsAMapAndGivesBackItsAllowance() {
        Random random = new Random(1);
        AtomicInteger allowance = new AtomicInteger(5_000);
        SentRows sent = new SentRows(allowance);
        Map<Integer, Integer> model = new HashMap<>();
        for (int round = 0; round < 60; round++) {
            Set<Integer> met = new HashSet<>();
            sent.beginRound();
            for (int i = random.nextInt(4_000); i > 0; i--) {
                ModelRows.Row row = new ModelRows.Row(random.nextInt(3_000), 0, random.nextInt(2));
                boolean keep = random.nextInt(4) > 0;
                boolean known = Integer.valueOf(row.value()).equals(model.get(row.id()));
                assertThat(sent.isUnsent(row.change(), keep)).isNotEqualTo(known);
                if (keep || model.containsKey(row.id())) {
                    model.put(row.id(), row.value());
                    met.add(row.id());
                }
            }
            assertThat(sent.endRound()).isEqualTo(model.keySet().retainAll(met));
        }
        sent.clear();

        assertThat(allowance.get()).isEqualTo(5_000);
    }
}
