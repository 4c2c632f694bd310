package dev.millrace.sink;

import dev.millrace.core.MillraceVersion;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;

/** The task that Connect starts. It hands every call to a {@link StartedSinkTask}. */
public final class ElasticsearchSinkTask extends SinkTask {
    private @Nullable StartedSinkTask sink;

    @Override
    public String version() {
        return MillraceVersion.CURRENT;
    }

    @Override
    public void start(Map<String, String> given) {
        SinkSettings settings = SinkSettings.parseDeployed(given);
        settings.problems().throwIfAny();
        sink = new StartedSinkTask(settings, context);
    }

    @Override
    public void open(Collection<TopicPartition> partitions) {
        Objects.requireNonNull(sink).open(partitions);
    }

    @Override
    public void put(Collection<SinkRecord> records) {
        Objects.requireNonNull(sink).put(records);
    }

    @Override
    public Map<TopicPartition, OffsetAndMetadata> preCommit(Map<TopicPartition, OffsetAndMetadata> consumed) {
        return Objects.requireNonNull(sink).committable(consumed);
    }

    @Override
    public void close(Collection<TopicPartition> partitions) {
        Objects.requireNonNull(sink).revoke(partitions);
    }

    @Override
    public void stop() {
        if (sink != null) {
            sink.close();
        }
    }
}
