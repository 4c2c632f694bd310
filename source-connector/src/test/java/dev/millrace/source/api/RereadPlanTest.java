package dev.millrace.source.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.PatternList;
import dev.millrace.source.binlog.merge.RereadRequest;
import dev.millrace.source.mysql.connection.TableId;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RereadPlanTest {
    private static final TableId ODD = new TableId("a,b", " \\E.*${env:X}é\" ");

    @Test
    void namesTablesLiterally() {
        String setting = RereadPlan.tablesSetting(Set.of(ODD, new TableId("shop", "t")));
        PatternList patterns = PatternList.of(setting);
        assertThat(setting).doesNotContain("${");
        assertThat(patterns.matches(ODD.toString())).isTrue();
        assertThat(patterns.matches("shop.t")).isTrue();
        assertThat(patterns.matches("shop_t")).isFalse();
    }

    @Test
    void keepsKeysFromBeingTakenForPlaceholders() {
        String setting = RereadPlan.keysSetting(Map.of(ODD, Set.of("{\"id\":\"\\\\${env:HOME}\"}")));
        assertThat(setting).doesNotContain("${");
        assertThat(RereadRequest.of("", setting, "")
                        .keys()
                        .path(ODD.toString())
                        .at("/0/id")
                        .asText())
                .isEqualTo("\\${env:HOME}");
    }
}
