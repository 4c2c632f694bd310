package dev.millrace.pull;

import dev.millrace.core.Version;
import dev.millrace.emit.TrackedRecord;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** Connect's view of a {@link Pull}. */
public abstract class PullTask extends SourceTask {
    private @Nullable Pull pull;

    protected abstract Plan plan(Map<String, String> settings);

    @Override
    public final String version() {
        return Version.CURRENT;
    }

    @Override
    public final void start(Map<String, String> settings) {
        Plan plan = plan(settings);
        String name = settings.getOrDefault("name", plan.pull().topicPrefix());
        pull = new Pull(name, plan, Share.of(settings), context.offsetStorageReader());
    }

    @Override
    public final @Nullable List<SourceRecord> poll() throws InterruptedException {
        List<SourceRecord> records = pull == null ? List.of() : pull.poll();
        return records.isEmpty() ? null : records;
    }

    @Override
    public final void commitRecord(SourceRecord record, @Nullable RecordMetadata written) {
        ((TrackedRecord) record).acknowledge(written);
    }

    @Override
    public final void stop() {
        if (pull != null) {
            pull.close();
            pull = null;
        }
    }
}
