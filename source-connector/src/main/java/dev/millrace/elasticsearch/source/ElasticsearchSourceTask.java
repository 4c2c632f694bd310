package dev.millrace.elasticsearch.source;

import dev.millrace.source.poll.engine.PollingSource;
import dev.millrace.source.poll.engine.PollingTask;
import java.util.Map;

/** Polls its share of the indices. */
public final class ElasticsearchSourceTask extends PollingTask {
    @Override
    protected PollingSource plan(Map<String, String> settings) {
        return SearchSourceSettings.of(settings);
    }
}
