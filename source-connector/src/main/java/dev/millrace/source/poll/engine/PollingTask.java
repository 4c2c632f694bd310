package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.EmittingTask;
import java.util.Map;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** A task whose runs are {@link PollingRun}s. */
public abstract class PollingTask extends EmittingTask {
    protected abstract PollingSource plan(Map<String, String> settings);

    @Override
    protected final Run begin(Map<String, String> settings, OffsetStorageReader offsets) {
        PollingSource plan = plan(settings);
        return new PollingRun(
                settings.getOrDefault("name", plan.pull().topicPrefix()), plan, TaskShare.of(settings), offsets);
    }
}
