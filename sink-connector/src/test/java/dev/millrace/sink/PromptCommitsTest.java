package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.SinkCommits;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

class PromptCommitsTest {
    private final PromptCommits commits = new PromptCommits();

    @Test
    void changesAndTombstonesWaitForTheWorkersInterval() {
        commits.note(List.of(record(Map.of("op", "u")), record(null)));

        assertThat(commits.request(0)).isFalse();
    }

    @Test
    void aFlattenedRowMayBeOfAPass() {
        commits.note(List.of(record(Map.of("id", 1))));

        assertThat(commits.request(0)).isTrue();
    }

    @Test
    void commitsFollowEachOtherUntilOneCoversThePassesRows() {
        commits.note(List.of(record(Map.of("op", "r"))));
        assertThat(commits.request(0)).isTrue();
        commits.committing(false, 3, 0);

        assertThat(commits.request(99)).isFalse();
        assertThat(commits.isRequested()).isFalse();
        assertThat(commits.request(100)).isTrue();

        commits.committing(false, 2_000, 100);
        assertThat(commits.request(2_099)).isFalse();
        assertThat(commits.request(2_100)).isTrue();

        commits.committing(true, 3, 2_100);
        assertThat(commits.request(60_000)).isFalse();
    }

    @Test
    void aSourceSeesHowFarTheSinkIsAlthoughARejectedRowHoldsTheOffset() {
        PartitionProgress progress = new PartitionProgress(
                new TopicPartition("t", 0),
                new OffsetAndMetadata(0),
                new SkippingPasses(new SkippedDocumentPool(), SkippingPasses.Saved.NONE));
        progress.gaps.accountUpTo(900);

        OffsetAndMetadata commit = progress.commit(900, 7, 850, "A row was rejected.", 0, 0);

        assertThat(commit.offset()).isEqualTo(7);
        assertThat(SinkCommits.answered(commit.metadata())).hasValue(850);
        assertThat(SinkCommits.answered("")).isEmpty();
        assertThat(SinkCommits.answered("millrace/1/900 p.db.t=5")).isEmpty();
    }

    private static SinkRecord record(Object value) {
        return new SinkRecord("t", 0, null, null, null, value, 0);
    }
}
