package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.EmittingTask;
import java.util.Map;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** A task whose runs are {@link Pull}s. */
public abstract class PullTask extends EmittingTask {
    protected abstract Plan plan(Map<String, String> settings);

    @Override
    protected final Run begin(Map<String, String> settings, OffsetStorageReader offsets) {
        Plan plan = plan(settings);
        return new Pull(settings.getOrDefault("name", plan.pull().topicPrefix()), plan, Share.of(settings), offsets);
    }
}
