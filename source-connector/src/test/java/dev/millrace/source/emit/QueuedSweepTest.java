package dev.millrace.source.emit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.SweepCause;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueuedSweepTest {
    private static final ErrorTolerance STRICT = new ErrorTolerance("source", 0, false);

    @ParameterizedTest
    @CsvSource({"0, INCOMPLETE_PASS", "11, INCOMPLETE_PASS", "12, PASS"})
    void aResumedPassIsIncompleteIfItsTopicWasCreatedAnew(long offsetAfterRestart, SweepCause.Kind expected) {
        QueuedSweep begun = new QueuedSweep(256, SweepCause.Kind.PASS, "a test", STRICT);
        begun.note(rowAt(11));

        QueuedSweep resumed = new QueuedSweep(begun.save(), STRICT);
        resumed.note(rowAt(offsetAfterRestart));

        assertThat(resumed.cause(1, 0).kind()).isEqualTo(expected);
    }

    private static SendReceipt rowAt(long offset) {
        SendReceipt receipt = new SendReceipt(1, 256, 0, unused -> {});
        receipt.note(new RecordMetadata(new TopicPartition("t", 0), offset, 0, 0, 0, 0));
        return receipt;
    }
}
