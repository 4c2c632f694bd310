package dev.millrace.source.poll.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PartitionsTest {
    @Test
    void fieldsHaveTheOrderInWhichConnectLooksThemUp() {
        assertThat(new Partitions("main", "table").of("shop.t").keySet()).containsExactly("server", "table");
        assertThat(new Partitions("main", "index").of("logs").keySet()).containsExactly("server", "index");
        assertThat(new Partitions("main", "table").list().keySet()).containsExactly("list_of", "server");
    }
}
