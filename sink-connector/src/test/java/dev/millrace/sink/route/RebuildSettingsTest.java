package dev.millrace.sink.route;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.Origin;
import dev.millrace.core.ParsedSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;

class RebuildSettingsTest {
    private final Map<String, String> given = new HashMap<>(Map.of(
            "index", "${table}",
            "targets", "own, all",
            "targets.own.tables", "shop\\.orders",
            "targets.all.tables", "shop\\.orders",
            "targets.all.index", "everything"));

    @Test
    void writesOnlyWhatBelongsInTheIndex() {
        assertThat(indices("orders")).containsExactly("orders", "everything");
        given.putAll(Map.of(TargetSettings.REBUILD_INDEX, "orders", TargetSettings.REBUILD_INTO, "orders-2"));
        assertThat(indices("orders")).containsExactly("orders-2");
        assertThat(indices("customers")).isEmpty();
    }

    private List<String> indices(String table) {
        ParsedSettings problems =
                new ParsedSettings(TargetSettings.defineNamed(TargetSettings.define(new ConfigDef()), given), given);
        EventRouter router = new EventRouter(new TargetSettings(problems, given));
        problems.throwIfAny();
        return router.routes("main.shop." + table, new Origin("main", "shop", table)).stream()
                .map(placement -> placement.destination().indices())
                .toList();
    }
}
