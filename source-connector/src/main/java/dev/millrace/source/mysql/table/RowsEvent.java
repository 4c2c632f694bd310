package dev.millrace.source.mysql.table;

/** The uncompressed body of a rows event, and the type code from its header. */
@SuppressWarnings("ArrayRecordComponent") // Passed on, never compared.
public record RowsEvent(int type, byte[] data, int offset, int length) {}
