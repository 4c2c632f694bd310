package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.column.BinlogType;
import dev.millrace.source.mysql.column.ColumnType;
import dev.millrace.source.mysql.column.UnknownType;
import dev.millrace.source.mysql.column.ValueBytes;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.ByteReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Where each value of one row image lies in its event. It is filled anew for each image. */
final class BinlogRow {
    private static final int NULL = -1;
    private static final int ABSENT = -2;

    private final BinlogType[] storages;
    private final int[] prefixes;
    private final int[] widths;
    private final int[] starts;
    private final int[] lengths;
    private byte[] data = {};

    BinlogRow(TableSchema schema, List<BinlogType> storages) {
        this.storages = storages.toArray(BinlogType[]::new);
        prefixes = storages.stream().mapToInt(BinlogType::prefix).toArray();
        widths = new int[prefixes.length];
        List<Column> listed = schema.columns();
        Arrays.setAll(
                widths, i -> (i < listed.size() ? listed.get(i).type() : new UnknownType()).width(storages.get(i)));
        starts = new int[prefixes.length];
        lengths = new int[prefixes.length];
    }

    /** Moves past one image, which has a bit for each of its columns that says NULL and then the other values. */
    void read(ByteReader in, int[] present) {
        data = in.array();
        int nulls = in.position();
        int end = nulls + in.remaining();
        int at = nulls + (present.length + 7) / 8;
        ValueBytes.require(at <= end, "a row is cut short");
        Arrays.fill(lengths, ABSENT);
        for (int i = 0; i < present.length; i++) {
            int column = present[i];
            if ((data[nulls + (i >> 3)] >> (i & 7) & 1) != 0) {
                lengths[column] = NULL;
                continue;
            }
            int prefix = prefixes[column];
            ValueBytes.require(prefix <= end - at, "a row is cut short");
            long length = prefix == 0 ? widths[column] : ByteReader.littleEndian(data, at, prefix);
            at += prefix;
            ValueBytes.require(length <= end - at, "a row is cut short");
            starts[column] = at;
            lengths[column] = (int) length;
            at += (int) length;
        }
        in.skip(at - nulls);
    }

    /** Takes a value from the before image, because an after image may leave out what did not change. */
    void inherit(BinlogRow before, int column) {
        if (lengths[column] == ABSENT) {
            starts[column] = before.starts[column];
            lengths[column] = before.lengths[column];
        }
    }

    void setNull(int column) {
        lengths[column] = NULL;
    }

    void forget(int column) {
        lengths[column] = ABSENT;
    }

    boolean hasAll(int[] columns) {
        for (int column : columns) {
            if (lengths[column] == ABSENT) {
                return false;
            }
        }
        return true;
    }

    boolean isNull(int column) {
        return lengths[column] == NULL;
    }

    void write(int column, ColumnType type, ValueWriter out) throws IOException {
        storages[column].write(type, data, starts[column], lengths[column], out);
    }

    /** Whether this row is history, given the column that ends a system-versioned row's period. */
    boolean hasEnded(int column) {
        return lengths[column] >= 0 && !storages[column].isEndOfTime(data, starts[column], lengths[column]);
    }
}
