package dev.millrace.source.emit;

/**
 * How changes become records.
 *
 * @param sweeps whether to send markers
 * @param heartbeatMillis 0 for no heartbeats
 * @param maxUnacknowledgedBytes the memory that records may hold on their way to Kafka
 * @param maxRecordBytes what the producer is known to refuse
 */
public record EmitSettings(
        String topicPrefix,
        boolean tombstones,
        boolean sweeps,
        long heartbeatMillis,
        long maxUnacknowledgedBytes,
        long maxRecordBytes) {}
