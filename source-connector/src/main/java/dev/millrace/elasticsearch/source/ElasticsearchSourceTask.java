package dev.millrace.elasticsearch.source;

import dev.millrace.source.emit.EmittingTask;
import dev.millrace.source.poll.engine.PollingRun;
import java.util.Map;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** Polls its share of the indices. */
public final class ElasticsearchSourceTask extends EmittingTask {
    @Override
    protected Run begin(Map<String, String> settings, OffsetStorageReader offsets) {
        return new PollingRun(SearchSourceSettings.of(settings), settings, offsets, producerConnection());
    }
}
