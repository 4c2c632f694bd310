package dev.millrace.source.binlog.merge;

/**
 * When and how fast tables are read.
 *
 * @param firstLoads whether a table's existing rows are read when it is first seen
 * @param rowsPerSecond over all passes, or 0 for no limit
 * @param restMillis the least time between two passes over a table that ordinary traffic asks for
 * @param maxKeyBytes the memory for keys that wait to be read, past which a pass takes their place
 */
public record RereadSettings(
        boolean firstLoads,
        int chunkRows,
        int rowsPerSecond,
        long restMillis,
        long maxKeyBytes,
        RereadRequest request) {}
