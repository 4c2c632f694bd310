package dev.millrace.source.mysql.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * An authenticated connection that exchanges whole packets, for the binlog dump. One thread uses it; any thread may
 * close it. After an {@link IOException}, a time-out included, it can only be closed.
 */
public final class PacketChannel implements Closeable {
    static final int HEADER = 4;
    static final byte ERROR = (byte) 0xFF;
    /** A frame of this length is continued by the next. */
    static final int FULL_FRAME = 0xFFFFFF;

    private static final byte OK = 0;
    private static final byte COM_QUERY = 3;
    private static final byte COM_BINLOG_DUMP = 0x12;

    private final InputStream in;
    private final OutputStream out;
    private final Closeable socket;
    private final byte[] buffer = new byte[128 << 10];
    private int position;
    private int limit;
    private byte sequence;

    /** {@code socket} is the one beneath any TLS, because closing that one waits for neither the peer nor a reader. */
    PacketChannel(InputStream in, OutputStream out, Closeable socket) {
        this.in = in;
        this.out = out;
        this.socket = socket;
    }

    /** Runs a statement that has no result set. */
    public void execute(String sql) throws IOException, SQLException {
        byte[] text = sql.getBytes(UTF_8);
        send(ByteBuffer.allocate(1 + text.length).put(COM_QUERY).put(text).array());
        byte[] reply = read();
        if (reply.length == 0 || reply[0] != OK) {
            throw new ProtocolException("A statement on the binlog connection returned rows");
        }
    }

    /** Asks for the binlog from a file and an offset. With a {@code replicaId} of 0, the dump ends where the binlog does. */
    public void requestBinlog(String file, long offset, long replicaId) throws IOException {
        byte[] name = file.getBytes(UTF_8);
        send(ByteBuffer.allocate(11 + name.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(COM_BINLOG_DUMP)
                .putInt((int) offset)
                .putShort((short) (replicaId == 0 ? 1 : 0))
                .putInt((int) replicaId)
                .put(name)
                .array());
    }

    /** Starts a command; the payload's first byte names it. */
    public void send(byte[] commandPayload) throws IOException {
        sequence = 0;
        int sent = 0;
        int length;
        do {
            length = Math.min(FULL_FRAME, commandPayload.length - sent);
            out.write(ByteBuffer.allocate(HEADER + length)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(length | (sequence++ << 24))
                    .put(commandPayload, sent, length)
                    .array());
            sent += length;
        } while (length == FULL_FRAME);
        out.flush();
    }

    /**
     * Returns the next packet with its first byte, in an array that is the caller's to keep.
     *
     * @throws SQLException if the packet is the server's error
     */
    public byte[] read() throws IOException, SQLException {
        return joinedWithRest(readFirstFrame());
    }

    /** Like {@link #read}, but for a packet that {@link #isContinued} it returns only the first 16 MiB. */
    public byte[] readFirstFrame() throws IOException, SQLException {
        byte[] frame = readFrame();
        if (frame.length >= 3 && frame[0] == ERROR) {
            throw error(frame);
        }
        return frame;
    }

    public static boolean isContinued(byte[] frame) {
        return frame.length == FULL_FRAME;
    }

    /** Reads the rest of the packet that starts with this frame, and returns all of it. */
    public byte[] joinedWithRest(byte[] first) throws IOException {
        return isContinued(first) ? streamWithRest(first).readAllBytes() : first;
    }

    /** Streams such a packet, holding one frame at a time. The caller must read the stream to its end. */
    public InputStream streamWithRest(byte[] first) {
        return new BlockInputStream() {
            private byte @Nullable [] frame;

            @Override
            protected byte[] nextBlock() throws IOException {
                frame = frame == null ? first : isContinued(frame) ? readFrame() : new byte[0];
                return frame;
            }
        };
    }

    /** Whether a whole packet has been received, so that {@link #read} will not wait. It makes no system call. */
    public boolean hasBuffered() {
        int buffered = limit - position;
        return buffered >= HEADER && buffered - HEADER >= payloadLength(buffer, position);
    }

    /** Ends the connection; a read that is waiting throws. */
    @Override
    public void close() throws IOException {
        socket.close();
    }

    static int payloadLength(byte[] bytes, int at) {
        return (int) ByteReader.littleEndian(bytes, at, 3);
    }

    private byte[] readFrame() throws IOException {
        fill(HEADER);
        byte[] frame = new byte[payloadLength(buffer, position)];
        byte number = buffer[position + 3];
        position += HEADER;
        if (frame.length <= buffer.length) {
            fill(frame.length);
        }
        int filled = Math.min(frame.length, limit - position);
        System.arraycopy(buffer, position, frame, 0, filled);
        position += filled;
        while (filled < frame.length) {
            filled += receive(frame, filled);
        }
        // An error that ends the connection is sent out of turn.
        if (number != sequence++ && !(frame.length > 0 && frame[0] == ERROR)) {
            throw new ProtocolException("The server's packets arrived out of order");
        }
        return frame;
    }

    private void fill(int wanted) throws IOException {
        if (limit - position >= wanted) {
            return;
        }
        System.arraycopy(buffer, position, buffer, 0, limit - position);
        limit -= position;
        position = 0;
        while (limit < wanted) {
            limit += receive(buffer, limit);
        }
    }

    private int receive(byte[] target, int from) throws IOException {
        int count = in.read(target, from, target.length - from);
        if (count < 0) {
            throw new EOFException("The server closed the connection");
        }
        return count;
    }

    private static SQLException error(byte[] packet) {
        int code = (int) ByteReader.littleEndian(packet, 1, 2);
        String text = new String(packet, 3, packet.length - 3, UTF_8);
        return text.startsWith("#") && text.length() >= 6
                ? new SQLException(text.substring(6), text.substring(1, 6), code)
                : new SQLException(text, "HY000", code);
    }
}
