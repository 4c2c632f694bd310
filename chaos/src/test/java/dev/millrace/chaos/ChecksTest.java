package dev.millrace.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Json;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ChecksTest {
    @Test
    void tellsMissingStaleAndStrayDocumentsApart() {
        Documents table = documents("{'1': {'a': 1, 'b': null}, '2': {'a': 2}, '3': {'a': 3}, '4': {'a': null}}");
        Documents index = documents("{'1': {'a': 1}, '3': {'a': '3'}, '4': {'a': 4}, '5': {'a': 5}}");
        assertThat(Audit.compare("i", table, index))
                .map(difference -> difference.id() + " " + difference.kind())
                .containsExactly("2 missing", "3 stale", "4 stale", "5 stray");
    }

    @Test
    void seesEachStepBackOfACounter() {
        StepsBack steps = new StepsBack("index");
        steps.see("1", 7);
        steps.see("2", 3);
        steps.see("1", 7);
        steps.see("1", 5);
        steps.see("1", 6);
        assertThat(steps.steps()).containsExactly(new StepsBack.Step("index", "1", 7, 5));
    }

    @Test
    void excusesOnlyTheFailuresOfConnectsOwnTransactions() {
        String fenced = "org.apache.kafka.common.errors.ProducerFencedException: There is a newer producer";
        String timeout = "org.apache.kafka.common.errors.TimeoutException: Timeout of 60000ms expired";
        assertThat(Supervisor.isConnectsOwn(fenced)).isTrue();
        assertThat(Supervisor.isConnectsOwn(timeout + "\n\tat dev.millrace.sink.Partitions.open"))
                .isFalse();
        assertThat(Supervisor.isConnectsOwn("org.apache.kafka.common.errors.RecordTooLargeException"))
                .isFalse();
    }

    @Test
    void hasNoClassOfTheProductAtHand() {
        assertThat(getClass().getResource("/dev/millrace/core/MillraceConverter.class"))
                .isNull();
    }

    private static Documents documents(String json) {
        Map<String, JsonNode> byId = new TreeMap<>();
        Json.parse(json.replace('\'', '"')).forEachEntry(byId::put);
        return new Documents(byId);
    }
}
