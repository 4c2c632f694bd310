package dev.millrace.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.TestbedException;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.Map;

/** A source's settings and its offsets at one place in the binlog, from which any number of runs can start. */
record Bookmark(Map<String, String> settings, JsonNode offsets) {
    /** At the log's end. */
    static Bookmark take(Dataset data, Contender contender) {
        Map<String, String> settings = Settings.merge(
                data.source(contender, data.shape().streamed(), "ready"), Map.of("snapshot.mode", "no_data"));
        Connector connector = data.worker(contender).connector("bookmark_" + data.prefix());
        TopicSet ready = data.topics("ready").create();
        data.topics(data.shape().streamed()).create();
        long before = ready.size();
        connector.start(settings);
        Wait wait = Wait.upTo(Duration.ofMinutes(5)).watching(connector);
        wait.until(connector.name() + " streams", () -> {
            data.run("INSERT INTO ready VALUES ()");
            return ready.size() > before;
        });
        connector.stop();
        wait.until(
                connector.name() + " has an offset",
                () -> !connector.offsets().path("offsets").isEmpty());
        Bookmark bookmark = new Bookmark(settings, connector.offsets());
        connector.delete();
        return bookmark;
    }

    /** Makes a stopped connector that resumes here. */
    void place(Connector connector, Map<String, String> changes) {
        Connectors.createStopped(connector, Settings.merge(settings, changes));
        connector.alterOffsets(offsets).ifPresent(reason -> {
            throw new TestbedException(connector.name() + " refused its offsets: " + reason);
        });
    }
}
