package dev.millrace.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkerClientsTest {
    @Test
    void aConnectionHasTheClientsOwnLoginAndNeverTheWorkers() {
        Map<String, String> worker = Map.of(
                "bootstrap.servers", "home:9092",
                "sasl.jaas.config", "the worker's",
                "producer.security.protocol", "SSL",
                "producer.linger.ms", "5",
                "consumer.ssl.key.password", "the consumer's");

        assertThat(WorkerClients.connection(WorkerClients.settings("producer", worker, Map.of())))
                .isEqualTo(Map.of("bootstrap.servers", "home:9092", "security.protocol", "SSL"));
        assertThat(WorkerClients.connection(WorkerClients.settings(
                        "producer", worker, Map.of("producer.override.bootstrap.servers", "away:9092"))))
                .isEqualTo(Map.of("bootstrap.servers", "away:9092", "security.protocol", "SSL"));
    }
}
