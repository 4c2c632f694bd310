package dev.millrace.source.mysql.connection;

import com.github.shyiko.mysql.binlog.network.ClientCapabilities;
import com.github.shyiko.mysql.binlog.network.protocol.GreetingPacket;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A socket whose server's greeting can be looked at before the driver reads it. */
final class GreetedSocket extends Socket {
    private static final int MAX_GREETING = 4096;
    private static final byte PROTOCOL_VERSION = 10;

    private @Nullable InputStream input;

    /** Waits for the greeting and leaves it unread. */
    boolean offersTls() throws IOException, LoginSettingException {
        InputStream stream = super.getInputStream();
        DataInputStream data = new DataInputStream(stream);
        byte[] header = new byte[PacketChannel.HEADER];
        data.readFully(header);
        int length = PacketChannel.payloadLength(header, 0);
        if (length == 0 || length > MAX_GREETING || header[3] != 0) {
            throw notMySql();
        }
        byte[] greeting = new byte[length];
        data.readFully(greeting);
        // A PushbackInputStream would fill the driver's buffer from the socket, and so wait for a server that waits.
        byte[] packet = ByteBuffer.allocate(PacketChannel.HEADER + length)
                .put(header)
                .put(greeting)
                .array();
        input = new SequenceInputStream(new ByteArrayInputStream(packet), stream);
        if (greeting[0] == PacketChannel.ERROR) {
            return true; // A refusal, such as "too many connections": the driver reports it and goes no further.
        }
        if (greeting[0] != PROTOCOL_VERSION) {
            throw notMySql();
        }
        return (new GreetingPacket(greeting).getServerCapabilities() & ClientCapabilities.SSL) != 0;
    }

    @Override
    public InputStream getInputStream() throws IOException {
        return input == null ? super.getInputStream() : input;
    }

    private static LoginSettingException notMySql() {
        return new LoginSettingException(
                MySqlEndpoint.PORT, "What answers is not MySQL's classic protocol, whose usual port is 3306.", null);
    }
}
