package dev.millrace.source.stream;

import dev.millrace.source.server.Endpoint;
import dev.millrace.source.server.TableId;
import dev.millrace.source.table.Shaping;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How to read the binlog.
 *
 * @param replicaId null for a new random one on each connection
 * @param stopsAtGaps whether to fail where changes would get no record of their own
 * @param rereadsAfterFailover whether to doubt that another server has all that an earlier run sent
 */
public record StreamSettings(
        Endpoint endpoint,
        Shaping shaping,
        Predicate<TableId> captures,
        @Nullable Long replicaId,
        Duration readTimeout,
        boolean stopsAtGaps,
        boolean rereadsAfterFailover) {}
