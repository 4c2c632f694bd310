package dev.millrace.source.table;

import dev.millrace.source.server.TableId;

public final class TableMap {
    public static TableMap parse(byte[] data, int offset, int length) {
        throw new UnsupportedOperationException();
    }

    public long tableId() {
        throw new UnsupportedOperationException();
    }

    public TableId table() {
        throw new UnsupportedOperationException();
    }
}
