package dev.millrace.source.poll.engine;

import dev.millrace.core.MillraceVersion;
import dev.millrace.source.emit.UnavailableException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connector whose tasks each poll some of a server's tables or indices. */
public abstract class PollingConnector extends SourceConnector {
    private static final Logger LOG = LoggerFactory.getLogger(PollingConnector.class);

    private Map<String, String> settings = Map.of();
    private Set<String> names = Set.of();

    protected abstract PollingSource parse(Map<String, String> given);

    @Override
    public final String version() {
        return MillraceVersion.CURRENT;
    }

    @Override
    public final void start(Map<String, String> given) {
        settings = new HashMap<>(given);
        PollingSource source = parse(given);
        if (!given.getOrDefault("tasks.max", "1").strip().equals("1")) {
            try (PolledServer server = source.connect()) {
                names = server.names();
            } catch (UnavailableException e) {
                LOG.warn("The tasks may get uneven shares, as their tables cannot be listed: {}", e.getMessage());
            }
        }
    }

    @Override
    public final List<Map<String, String>> taskConfigs(int maxTasks) {
        return IntStream.range(0, maxTasks)
                .mapToObj(task -> TaskShare.taskSettings(settings, task, maxTasks, names))
                .toList();
    }

    @Override
    public final void stop() {
        // Only the tasks hold anything.
    }

    @Override
    public final ExactlyOnceSupport exactlyOnceSupport(Map<String, String> given) {
        return ExactlyOnceSupport.SUPPORTED;
    }

    @Override
    public final boolean alterOffsets(Map<String, String> given, Map<Map<String, ?>, Map<String, ?>> offsets) {
        offsets.forEach((partition, offset) -> {
            if (offset != null) {
                PollPartitions partitions = new PollPartitions(parse(given));
                if (!partitions.contains(partition)) {
                    throw new ConnectException("A partition must be {\"server\": \"%s\", \"%s\": <its name>}."
                            .formatted(partitions.topicPrefix(), partitions.noun()));
                }
                PollOffsets.namesIn(PollOffsets.checked(offset));
            }
        });
        return true;
    }
}
