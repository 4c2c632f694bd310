package dev.millrace.sink.flow;

/** The metrics of a sink task, each with its name in JMX. docs/sink.md explains them. */
public enum SinkMetric {
    WRITTEN("Written"),
    UNCHANGED("Unchanged"),
    COLLAPSED("Collapsed"),
    STALE("Stale"),
    OVERTAKEN("Overtaken"),
    RETRIED("Retried"),
    DEAD_LETTERED("DeadLettered"),
    SWEPT("Swept"),
    INDICES_LOST("IndicesLost"),
    PAUSED_PARTITIONS("PausedPartitions"),
    REJECTED_ROWS("RejectedRows"),
    HELD_SWEEPS("HeldSweeps"),
    CONTESTED_TABLES("ContestedTables"),
    OUTDATED_INDICES("OutdatedIndices"),
    CLUSTER_UNREACHABLE("ClusterUnreachable"),
    BULKS("Bulks"),
    BULK_MILLIS("BulkMillis"),
    DELAY_MILLIS("DelayMillis"),
    BUFFERED_BYTES("BufferedBytes");

    final String attribute;

    SinkMetric(String attribute) {
        this.attribute = attribute;
    }
}
