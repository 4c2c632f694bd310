package dev.millrace.cli.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.cli.SharedStack;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.core.Throttle;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An index of two shards, of which one starts only once the command has said that it waits. */
class AbsentShardsIT {
    private static final Object ALL = Map.of("match_all", Map.of());
    private static final String LIMIT = "index.routing.allocation.total_shards_per_node";

    private final Search search = SharedStack.get().search();
    private final ConnectorSpec sink = new ConnectorSpec("absent-sink", Project.exampleSink(search, "none"));
    private final String name = "absent-" + UUID.randomUUID();
    private final List<String> told = new ArrayList<>();
    private final SearchRetrier retrier = new SearchRetrier(Duration.ofMinutes(1), this::startTheShard);

    @BeforeEach
    void createIndex() {
        search.request("PUT", "/" + name + "?wait_for_active_shards=0", """
                {"settings": {"number_of_shards": 2, "number_of_replicas": 0, "%s": 1}}
                """.formatted(LIMIT));
        Wait.upTo(Duration.ofMinutes(1))
                .until(
                        "one shard has started",
                        () -> search.request("GET", "/_cluster/health/" + name)
                                        .path("active_shards")
                                        .asInt()
                                == 1);
    }

    @AfterEach
    void deleteIndex() {
        search.request("DELETE", "/" + name);
    }

    @Test
    void aMultiGetWaits() {
        try (IndexClient index = index(retrier)) {
            index.get(addresses(), false, (hit, place) -> told.add("found"));
            assertThat(told).singleElement().asString().contains("no_shard_available_action_exception");
            assertThat(index.hadOutageWithin(Duration.ofMinutes(1))).isTrue();
        }
    }

    @Test
    void aSearchWaits() {
        try (IndexClient index = index(retrier)) {
            IndexSettings.of(index, name);
            assertThat(index.search(name, Map.of("query", ALL))
                            .at("/_shards/successful")
                            .asInt())
                    .isEqualTo(2);
            assertThat(told).hasSize(1);
        }
    }

    @Test
    void aScrollWaits() {
        try (IndexClient index = index(retrier)) {
            IndexSettings.of(index, name);
            new DocumentScroll(index, name, ALL, true, 10, new Throttle(0)).close();
            assertThat(told).singleElement().asString().contains("503");
        }
    }

    @Test
    void aCountOfSomeShardsIsNotTakenForAll() {
        try (IndexClient indices = new IndexClient(sink, retrier)) {
            indices.describe(name);
            assertThat(indices.count(name, ALL)).isZero();
            assertThat(told).singleElement().asString().contains("Some shards did not answer");
        }
    }

    @Test
    void theWaitEnds() {
        try (IndexClient index = index(new SearchRetrier(Duration.ofMillis(200), told::add))) {
            assertThatThrownBy(() -> index.get(addresses(), false, (hit, place) -> {}))
                    .isInstanceOf(CommandException.class)
                    .hasMessageContainingAll(name, "no_shard_available_action_exception", "raise --wait");
        }
    }

    private IndexClient index(SearchRetrier patience) {
        return new IndexClient(sink, patience);
    }

    /** Enough to reach both shards. */
    private List<DocumentAddress> addresses() {
        return IntStream.range(0, 20)
                .mapToObj(id -> new DocumentAddress(name, "" + id, null))
                .toList();
    }

    private void startTheShard(String note) {
        told.add(note);
        search.request("PUT", "/" + name + "/_settings", "{\"" + LIMIT + "\": null}");
    }
}
