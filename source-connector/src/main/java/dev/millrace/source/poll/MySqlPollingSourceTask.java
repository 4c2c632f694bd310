package dev.millrace.source.poll;

import dev.millrace.source.emit.EmittingTask;
import dev.millrace.source.poll.engine.PollingRun;
import java.util.Map;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** Polls its share of the tables. */
public final class MySqlPollingSourceTask extends EmittingTask {
    @Override
    protected Run begin(Map<String, String> settings, OffsetStorageReader offsets) {
        return new PollingRun(MySqlPollSettings.of(settings), settings, offsets, producerConnection());
    }
}
