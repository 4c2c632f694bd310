package dev.millrace.source.poll;

import dev.millrace.source.poll.engine.Plan;
import dev.millrace.source.poll.engine.PullTask;
import java.util.Map;

/** Polls its share of the tables. */
public final class MySqlPollingSourceTask extends PullTask {
    @Override
    protected Plan plan(Map<String, String> settings) {
        return PollSettings.of(settings);
    }
}
