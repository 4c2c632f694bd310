package dev.millrace.source.binlog.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import dev.millrace.source.mysql.connection.PacketChannel;
import dev.millrace.source.mysql.connection.TestServers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

/** The packets of a dump, written as a server would, for logs that a real one cannot quickly be made to have. */
final class Script {
    static final int XID = 16;
    static final int ROWS = 30;
    static final int PAYLOAD = 40;

    private static final int FULL_FRAME = 0xFFFFFF;
    private static final int ARTIFICIAL = 0x20;

    final List<byte[]> packets = new ArrayList<>();
    private boolean checksums;
    private String file = "";
    private long end;

    /** The two events that a dump opens each file with. */
    Script file(String name, long offset, boolean withChecksums) {
        byte[] rotate = littleEndian(8 + name.length())
                .putLong(offset)
                .put(name.getBytes(UTF_8))
                .array();
        packets.add(packet(event(4, rotate, 0, ARTIFICIAL, checksums)));
        file = name;
        checksums = withChecksums;
        byte[] format = new byte[checksums ? 99 : 103];
        format[98] = (byte) (checksums ? 1 : 0);
        end = offset == 4 ? 4 + size(format) : offset;
        packets.add(packet(event(15, format, offset == 4 ? end : 0, 0, checksums)));
        return this;
    }

    Script add(int code, byte[] body) {
        return add(code, body, true);
    }

    Script add(int code, byte[] body, boolean statesPosition) {
        end += size(body);
        packets.add(packet(event(code, body, statesPosition ? end : 0, 0, checksums)));
        return this;
    }

    /** Passes over that much of the file, and says so in a heartbeat. */
    Script skip(long bytes) {
        end += bytes;
        packets.add(packet(event(27, file.getBytes(UTF_8), end, 0, checksums)));
        return this;
    }

    BinlogPoint end() {
        return new BinlogPoint(file, end);
    }

    /** The body of a compressed transaction of these rows events and a commit. */
    static byte[] compressed(List<byte[]> rows) {
        ByteArrayOutputStream events = new ByteArrayOutputStream();
        rows.forEach(body -> events.writeBytes(event(ROWS, body, 0, 0, false)));
        events.writeBytes(event(XID, new byte[8], 0, 0, false));
        byte[] zstd = Zstd.compress(events.toByteArray(), 1);
        byte[] fields = {2, 1, 0, 99, 2, 7, 7, 0}; // The method, one that is not known, and the end.
        return littleEndian(fields.length + zstd.length).put(fields).put(zstd).array();
    }

    BinlogDump dump() throws IOException, SQLException {
        return dump(new BinlogPoint(file, 4));
    }

    BinlogDump dump(BinlogPoint from) throws IOException, SQLException {
        return BinlogDump.toTheEnd(wire(), BinlogPosition.at(from));
    }

    /** A second connection gets the packets of {@code copy}. */
    BinlogDump follow(Script copy) throws IOException, SQLException {
        return BinlogDump.following(wire(), BinlogPosition.at(new BinlogPoint(file, 4)), 1, copy::wire);
    }

    private PacketChannel wire() {
        ByteArrayOutputStream frames = new ByteArrayOutputStream();
        frame(frames, new byte[7], 1); // The answer to SET.
        int sequence = 1;
        for (byte[] packet : packets) {
            sequence = frame(frames, packet, sequence);
        }
        frame(frames, new byte[] {(byte) 0xFE, 0, 0, 0, 0}, sequence);
        return TestServers.replaying(new ByteArrayInputStream(frames.toByteArray()));
    }

    static byte[] body(BinlogEvent event) {
        return Arrays.copyOfRange(event.data(), event.offset(), event.offset() + event.length());
    }

    private int size(byte[] body) {
        return EventHeader.LENGTH + body.length + (checksums ? 4 : 0);
    }

    private static byte[] event(int code, byte[] body, long end, int flags, boolean checksum) {
        ByteBuffer event = littleEndian(EventHeader.LENGTH + body.length + (checksum ? 4 : 0));
        event.putInt(1_700_000_000).put((byte) code).putInt(1).putInt(event.capacity());
        event.putInt((int) end).putShort((short) flags).put(body);
        if (checksum) {
            CRC32 crc = new CRC32();
            crc.update(event.array(), 0, event.position());
            event.putInt((int) crc.getValue());
        }
        return event.array();
    }

    private static byte[] packet(byte[] event) {
        return littleEndian(1 + event.length).put((byte) 0).put(event).array();
    }

    private static int frame(ByteArrayOutputStream frames, byte[] packet, int firstSequence) {
        int sequence = firstSequence;
        for (int at = 0; at <= packet.length; at += FULL_FRAME) {
            int length = Math.min(FULL_FRAME, packet.length - at);
            frames.writeBytes(littleEndian(4).putInt(length | sequence++ << 24).array());
            frames.write(packet, at, length);
        }
        return sequence;
    }

    private static ByteBuffer littleEndian(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }
}
