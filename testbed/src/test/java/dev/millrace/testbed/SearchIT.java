package dev.millrace.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SearchIT {
    @Test
    void keepsItsDataThroughAKill() {
        try (Search search = Search.start(Search.Kind.selected())) {
            search.request("PUT", "/shop/_doc/1", "{\"city\": \"上海\"}");
            search.restart();
            assertThat(search.request("GET", "/shop/_doc/1").at("/_source/city").asText())
                    .isEqualTo("上海");
        }
    }
}
