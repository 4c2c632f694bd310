package dev.millrace.source.binlog.merge;

/**
 * When and how fast tables are read.
 *
 * @param firstLoads whether a table's existing rows are read when it is first seen
 * @param chunkRows the most rows in a chunk, over all its SELECTs
 * @param rowsPerSecond the limit for all passes together, or 0 for none
 * @param restMillis the least time between two passes over a table that ordinary traffic asks for
 * @param maxKeyBytes the memory for queued keys, beyond which a pass replaces them
 */
public record RereadSettings(
        boolean firstLoads,
        int chunkRows,
        int rowsPerSecond,
        long restMillis,
        long maxKeyBytes,
        RereadRequest request) {}
