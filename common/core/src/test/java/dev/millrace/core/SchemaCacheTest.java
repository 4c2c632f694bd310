package dev.millrace.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;

class SchemaCacheTest {
    private final List<Schema> computed = new ArrayList<>();
    private final SchemaCache<String> names = new SchemaCache<>(schema -> {
        computed.add(schema);
        return schema.name();
    });

    private static Schema named(Object name) {
        return SchemaBuilder.struct().name(name.toString()).build();
    }

    @Test
    void computesOnceForEqualSchemas() {
        assertThat(Stream.of("a", "b", "a").map(name -> names.get(named(name)))).containsExactly("a", "b", "a");
        assertThat(computed).hasSize(2);
    }

    @Test
    void forgetsRatherThanGrowWithoutEnd() {
        IntStream.range(0, 20_000).forEach(i -> names.get(named(i)));
        assertThat(names.get(named(0))).isEqualTo("0");
        assertThat(computed).hasSize(20_001);
    }
}
