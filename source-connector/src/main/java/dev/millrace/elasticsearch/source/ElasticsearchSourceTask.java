package dev.millrace.elasticsearch.source;

import dev.millrace.source.poll.engine.Plan;
import dev.millrace.source.poll.engine.PullTask;
import java.util.Map;

/** Polls its share of the indices. */
public final class ElasticsearchSourceTask extends PullTask {
    @Override
    protected Plan plan(Map<String, String> settings) {
        return SearchSettings.of(settings);
    }
}
