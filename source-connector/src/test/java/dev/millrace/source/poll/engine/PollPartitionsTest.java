package dev.millrace.source.poll.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PollPartitionsTest {
    @Test
    void fieldsHaveTheOrderInWhichConnectLooksThemUp() {
        assertThat(new PollPartitions("main", "table").of("shop.t").keySet()).containsExactly("server", "table");
        assertThat(new PollPartitions("main", "index").of("logs").keySet()).containsExactly("server", "index");
        assertThat(new PollPartitions("main", "table").list().keySet()).containsExactly("list_of", "server");
    }
}
