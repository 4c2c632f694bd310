package dev.millrace.chaos;

import static dev.millrace.testbed.TestbedException.attempt;

import dev.millrace.testbed.Broker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AbortTransactionSpec;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.common.TopicPartition;

/**
 * Aborts the Kafka transactions that the broker has left open for good, as the manual tells an operator to. Kafka 4.4 takes
 * a partition without a leader for a deleted one, and then never ends a transaction in it.
 */
final class HangingTransactions {
    private static final Pattern SKIPPED =
            Pattern.compile("Couldn't find leader endpoint for partitions \\w+\\((.+?)\\) while trying to send");

    /** The broker itself ends any other transaction after a minute, and looks for those every ten seconds. */
    private static final Duration TOO_OLD = Duration.ofSeconds(75);

    private HangingTransactions() {}

    /** Returns the partitions in which it aborted one. It looks only where the broker's log explains the stall. */
    static List<TopicPartition> abort(Broker broker) {
        List<TopicPartition> aborted = new ArrayList<>();
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
            for (TopicPartition partition : skippedIn(broker.log())) {
                for (ProducerState producer : producers(admin, partition)) {
                    if (isHanging(producer)) {
                        abort(admin, partition, producer);
                        aborted.add(partition);
                    }
                }
            }
        }
        return aborted;
    }

    static List<TopicPartition> skippedIn(String brokerLog) {
        return SKIPPED.matcher(brokerLog)
                .results()
                .flatMap(line -> Stream.of(line.group(1).split(", ")))
                .distinct()
                .map(HangingTransactions::partition)
                .toList();
    }

    private static TopicPartition partition(String name) {
        int dash = name.lastIndexOf('-');
        return new TopicPartition(name.substring(0, dash), Integer.parseInt(name.substring(dash + 1)));
    }

    private static List<ProducerState> producers(Admin admin, TopicPartition partition) {
        return attempt(
                        "list the producers of " + partition,
                        admin.describeProducers(List.of(partition)).partitionResult(partition)::get)
                .activeProducers();
    }

    private static boolean isHanging(ProducerState producer) {
        return producer.currentTransactionStartOffset().isPresent()
                && Instant.ofEpochMilli(producer.lastTimestamp()).plus(TOO_OLD).isBefore(Instant.now());
    }

    private static void abort(Admin admin, TopicPartition partition, ProducerState producer) {
        AbortTransactionSpec transaction = new AbortTransactionSpec(
                partition,
                producer.producerId(),
                (short) producer.producerEpoch(),
                producer.coordinatorEpoch().orElse(0));
        attempt("abort " + transaction, admin.abortTransaction(transaction).all()::get);
    }
}
