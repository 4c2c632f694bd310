package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.column.BinlogType;
import dev.millrace.source.mysql.column.ValueBytes;
import dev.millrace.source.mysql.connection.TableId;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.kafka.connect.errors.DataException;

/** The event that names a table, and says how its columns are stored in the rows events that follow. */
public final class TableMap {
    private static final int SIGNS = 1;
    private static final int NAMES = 4;

    private final long tableId;
    private final TableId table;
    private final int columnCount;
    /** Ends early at a type that we do not know, which matters only if the table is captured. */
    private final List<BinlogType> storages = new ArrayList<>();

    private final List<String> names = new ArrayList<>();
    private final List<Boolean> unsigned = new ArrayList<>();

    private TableMap(ByteBuffer in) {
        tableId = Packets.fixed(in, 6);
        in.getShort();
        table = new TableId(name(in), name(in));
        ByteBuffer codes = Packets.take(in, Packets.number(in));
        ByteBuffer metadata = Packets.take(in, Packets.number(in));
        columnCount = codes.remaining();
        while (codes.hasRemaining()) {
            BinlogType storage = BinlogType.read(Byte.toUnsignedInt(codes.get()), metadata);
            if (storage == null) {
                break;
            }
            storages.add(storage);
        }
        Packets.bits(in, columnCount); // Which columns take NULL.
        while (in.hasRemaining()) {
            readOptional(in.get(), Packets.take(in, Packets.number(in)));
        }
    }

    /** Reads an event's body, and throws a {@link DataException} if it is damaged. */
    public static TableMap parse(byte[] data, int offset, int length) {
        ByteBuffer in = ValueBytes.view(data, offset, length);
        try {
            return new TableMap(in);
        } catch (IllegalArgumentException | BufferUnderflowException e) {
            throw new DataException("A table map is cut short or damaged near byte " + in.position() + " of its body.");
        }
    }

    private static String name(ByteBuffer in) {
        String name = Packets.text(in);
        in.get();
        return name;
    }

    /** What binlog_row_metadata adds. */
    private void readOptional(int kind, ByteBuffer field) {
        while (kind == NAMES && field.hasRemaining()) {
            names.add(Packets.text(field));
        }
        while (kind == SIGNS && field.hasRemaining() && unsigned.size() < columnCount) {
            byte signs = field.get();
            for (int bit = 7; bit >= 0; bit--) {
                unsigned.add((signs >> bit & 1) != 0);
            }
        }
    }

    /** The number by which rows events refer to this map. */
    public long tableId() {
        return tableId;
    }

    public TableId table() {
        return table;
    }

    List<BinlogType> storages() {
        return storages;
    }

    /** Whether nothing that the map says contradicts the layout. */
    boolean fits(TableSchema layout) {
        if (storages.size() != columnCount || columnCount != layout.columns().size() + layout.hidden()) {
            return false;
        }
        for (Column column : layout.columns()) {
            int at = column.position();
            boolean renamed = at < names.size() && !Column.fold(names.get(at)).equals(Column.fold(column.name()));
            if (renamed || !column.type().fits(storages.get(at))) {
                return false;
            }
        }
        return signsFit(layout);
    }

    private boolean signsFit(TableSchema layout) {
        Iterator<Boolean> signs = unsigned.iterator();
        for (Column column : layout.columns()) {
            BinlogType storage = storages.get(column.position());
            if (!signs.hasNext() || storage.mayHaveSign()) {
                break;
            }
            if (storage.hasSign() && signs.next() != column.declaration().isUnsigned()) {
                return false;
            }
        }
        return true;
    }
}
