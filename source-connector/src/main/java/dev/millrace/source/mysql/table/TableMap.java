package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.column.BinlogType;
import dev.millrace.source.mysql.connection.ByteReader;
import dev.millrace.source.mysql.connection.TableId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiPredicate;
import org.apache.kafka.connect.errors.DataException;

/** The event that names a table, and says how its columns are stored in the rows events that follow. */
public final class TableMap {
    private static final int SIGNS = 1;
    private static final int NAMES = 4;

    private final TableId table;
    private final int columnCount;
    /** This list ends early at a type that we do not know, which matters only if the table is captured. */
    private final List<BinlogType> storages = new ArrayList<>();

    private final List<String> names = new ArrayList<>();
    private final List<Boolean> unsigned = new ArrayList<>();

    private TableMap(ByteReader in) {
        in.skip(8); // These bytes hold the number of the table, and flags.

        table = new TableId(name(in), name(in));
        ByteReader codes = in.part(in.packed());
        ByteReader metadata = in.part(in.packed());
        columnCount = codes.remaining();
        while (codes.remaining() > 0) {
            BinlogType storage = BinlogType.read(codes.octet(), metadata);
            if (storage == null) {
                break;
            }
            storages.add(storage);
        }
        in.bits(columnCount); // These bits say which columns take NULL.
        while (in.remaining() > 0) {
            readOptional(in.octet(), in.part(in.packed()));
        }
    }

    /** Reads an event's body, and throws a {@link DataException} if it is damaged. */
    public static TableMap parse(byte[] data, int offset, int length) {
        ByteReader in = new ByteReader(data, offset, length);
        try {
            return new TableMap(in);
        } catch (IllegalArgumentException e) {
            throw new DataException(
                    "A table map is cut short or damaged near byte " + (in.position() - offset) + " of its body.");
        }
    }

    private static String name(ByteReader in) {
        String name = in.text();
        in.skip(1);
        return name;
    }

    /** Reads one of the fields that binlog_row_metadata adds. */
    private void readOptional(int kind, ByteReader field) {
        while (kind == NAMES && field.remaining() > 0) {
            names.add(field.text());
        }
        while (kind == SIGNS && field.remaining() > 0 && unsigned.size() < columnCount) {
            int signs = field.octet();
            for (int bit = 7; bit >= 0; bit--) {
                unsigned.add((signs >> bit & 1) != 0);
            }
        }
    }

    public TableId table() {
        return table;
    }

    List<BinlogType> storages() {
        return storages;
    }

    /** Whether nothing that the map says contradicts these columns of the schema. */
    boolean fits(TableSchema schema, List<Column> columns, BiPredicate<Column, BinlogType> typeFits) {
        if (storages.size() != columnCount) {
            return false;
        }
        int unknown = columnCount - columns.size() - schema.hidden();
        boolean hasRowId = unknown == 1
                && schema.mayHaveRowId()
                && storages.get(columnCount - 1).isBigint();
        if (unknown != 0 && !hasRowId) {
            return false;
        }
        for (int at = 0; at < columns.size(); at++) {
            Column column = columns.get(at);
            boolean renamed = at < names.size() && !Column.fold(names.get(at)).equals(Column.fold(column.name()));
            if (renamed || !typeFits.test(column, storages.get(at))) {
                return false;
            }
        }
        return signsFit(columns);
    }

    private boolean signsFit(List<Column> columns) {
        Iterator<Boolean> signs = unsigned.iterator();
        for (int at = 0; at < columns.size(); at++) {
            BinlogType storage = storages.get(at);
            if (!signs.hasNext() || storage.mayHaveSign()) {
                break;
            }
            if (storage.hasSign()
                    && signs.next() != columns.get(at).declaration().isUnsigned()) {
                return false;
            }
        }
        return true;
    }
}
