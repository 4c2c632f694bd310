package dev.millrace.sink.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IndexMetaTest {
    @Test
    void opensFormat1() {
        String stored =
                Project.resource(IndexMetaTest.class, "version-1-meta.txt").strip();
        IndexMeta meta = of(stored);
        assertThat(meta.columns).containsExactly("id");
        assertThat(meta.overrides.get("a").otherwise()).hasToString("{\"type\":\"text\"}");
        assertThat(meta.declared.get("sink").settings()).containsOnlyKeys("index.number_of_shards");
        assertThat(meta.rebuild.request).isEmpty();
        assertThat(Json.parse(meta.text().substring(2)).equals(Json.parse(stored.substring(2))))
                .as(meta.text())
                .isTrue();
    }

    @Test
    void stopsAtALaterFormat() {
        assertThatThrownBy(() -> of("2/{}")).hasMessageContaining("A later release");
    }

    private static IndexMeta of(String stored) {
        return IndexMeta.of(Json.parse(Json.write(Map.of("_meta", Map.of("millrace", stored)))));
    }
}
