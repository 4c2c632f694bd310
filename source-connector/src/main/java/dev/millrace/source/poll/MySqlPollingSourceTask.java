package dev.millrace.source.poll;

import dev.millrace.source.poll.engine.PollingSource;
import dev.millrace.source.poll.engine.PollingTask;
import java.util.Map;

/** Polls its share of the tables. */
public final class MySqlPollingSourceTask extends PollingTask {
    @Override
    protected PollingSource plan(Map<String, String> settings) {
        return MySqlPollSettings.of(settings);
    }
}
