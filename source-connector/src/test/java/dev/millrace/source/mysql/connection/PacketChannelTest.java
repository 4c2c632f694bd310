package dev.millrace.source.mysql.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PacketChannelTest {
    private final Random random = new Random(7);
    private final ByteArrayOutputStream frames = new ByteArrayOutputStream();
    private int sequence;

    @Test
    void packetsComeOutWholeHoweverTheNetworkCutsThem() throws IOException, SQLException {
        List<byte[]> packets = new ArrayList<>();
        for (int i = 0; i < 2_000; i++) {
            packets.add(packet(random.nextInt(1 << random.nextInt(19))));
            frame(packets.get(i));
        }
        PacketChannel wire = TestServers.replaying(new ByteArrayInputStream(frames.toByteArray()) {
            @Override
            public synchronized int read(byte[] target, int from, int length) {
                return super.read(target, from, Math.min(length, 1 + random.nextInt(1 << random.nextInt(19))));
            }
        });
        for (byte[] packet : packets) {
            assertThat(Arrays.mismatch(wire.read(), packet)).isEqualTo(-1);
        }
        assertThatThrownBy(wire::read).isInstanceOf(EOFException.class);
    }

    @ParameterizedTest
    @ValueSource(
            ints = {
                0,
                PacketChannel.FULL_FRAME - 1,
                PacketChannel.FULL_FRAME,
                PacketChannel.FULL_FRAME + 1,
                2 * PacketChannel.FULL_FRAME
            })
    void whatIsSentInSeveralFramesIsReadAsOne(int length) throws IOException, SQLException {
        byte[] packet = packet(length);
        new PacketChannel(InputStream.nullInputStream(), frames, frames).send(packet);
        assertThat(frames.size()).isEqualTo(length + PacketChannel.HEADER * (1 + length / PacketChannel.FULL_FRAME));
        assertThat(Arrays.mismatch(received().read(), packet)).isEqualTo(-1);
    }

    @Test
    void halfAPacketIsNotBufferedAndEndsInAnOutage() throws IOException, SQLException {
        for (int i = 0; i < 3; i++) {
            frame(packet(10));
        }
        PacketChannel wire =
                TestServers.replaying(new ByteArrayInputStream(frames.toByteArray(), 0, frames.size() - 1));
        wire.read();
        assertThat(wire.hasBuffered()).isTrue();
        wire.read();
        assertThat(wire.hasBuffered()).isFalse();
        assertThatThrownBy(wire::read).matches(MySqlErrors::isTransient);
    }

    @Test
    void aMissingPacketIsNoticed() {
        sequence = 1;
        frame(packet(10));
        assertThatThrownBy(received()::read).isInstanceOf(ProtocolException.class);
    }

    @Test
    void anErrorIsReportedEvenOutOfTurn() {
        sequence = 9;
        byte[] error = "???#08S01Server shutdown in progress".getBytes(UTF_8);
        System.arraycopy(new byte[] {PacketChannel.ERROR, 0x1D, 0x04}, 0, error, 0, 3);
        frame(error);
        assertThatThrownBy(received()::read).isInstanceOfSatisfying(SQLException.class, e -> {
            assertThat(e.getErrorCode()).isEqualTo(1053);
            assertThat(e.getSQLState()).isEqualTo("08S01");
            assertThat(e.getMessage()).isEqualTo("Server shutdown in progress");
        });
    }

    private byte[] packet(int length) {
        byte[] packet = new byte[length];
        random.nextBytes(packet);
        Arrays.fill(packet, 0, Math.min(1, length), (byte) 0);
        return packet;
    }

    private void frame(byte[] payload) {
        for (int shift = 0; shift < 24; shift += 8) {
            frames.write(payload.length >> shift);
        }
        frames.write(sequence++);
        frames.writeBytes(payload);
    }

    private PacketChannel received() {
        return TestServers.replaying(new ByteArrayInputStream(frames.toByteArray()));
    }
}
