package dev.millrace.source.mysql.connection;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.result.Result;

/**
 * A result's current row as the server sent it, in the text protocol. The driver gives numbers, dates and JSON only as
 * strings, so getting their bytes from it would take a cast on the server or two more copies.
 */
public final class RowPacket {
    private static final byte NULL = (byte) 0xFB;
    private static final VarHandle BUFFER = bufferOfResult();

    private final ReadableByteBuf buffer;

    public RowPacket(ResultSet result) throws SQLException {
        buffer = (ReadableByteBuf) BUFFER.get(result.unwrap(Result.class));
    }

    /** Fills the array with the row's first values. */
    public void readInto(byte[] @Nullable [] values) {
        byte[] packet = buffer.buf();
        ByteReader row = new ByteReader(packet);
        for (int i = 0; i < values.length; i++) {
            if (packet[row.position()] == NULL) {
                row.skip(1);
                values[i] = null;
            } else {
                values[i] = row.bytes(row.packed());
            }
        }
    }

    private static VarHandle bufferOfResult() {
        try {
            return MethodHandles.privateLookupIn(Result.class, MethodHandles.lookup())
                    .findVarHandle(Result.class, "rowBuf", ReadableByteBuf.class);
        } catch (ReflectiveOperationException e) {
            throw DriverPatches.otherDriver(e);
        }
    }
}
