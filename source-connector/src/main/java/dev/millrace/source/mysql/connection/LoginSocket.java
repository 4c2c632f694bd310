package dev.millrace.source.mysql.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.core.SettingException;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** The socket that we lend to the JDBC driver. We look at the server's greeting first, and we add the TLS layer. */
final class LoginSocket extends Socket {
    private static final int MAX_GREETING = 4096;
    private static final byte PROTOCOL_VERSION = 10;
    private static final int CLIENT_SSL = 0x800;

    private final MySqlEndpoint endpoint;
    private final SSLSocketFactory tlsSockets;
    private @Nullable InputStream input;
    private Socket outermost = this;

    LoginSocket(MySqlEndpoint endpoint) throws SQLException {
        this.endpoint = endpoint;
        try {
            this.tlsSockets = endpoint.tls().socketFactory();
        } catch (SettingException e) {
            throw new SQLException(e.reason(), e);
        }
    }

    MySqlEndpoint endpoint() {
        return endpoint;
    }

    /** Waits for the server's greeting, and leaves it for the driver to read again. */
    boolean serverOffersTls() throws IOException {
        InputStream stream = super.getInputStream();
        DataInputStream data = new DataInputStream(stream);
        byte[] header = new byte[PacketChannel.HEADER];
        header[0] = firstByte(data);
        data.readFully(header, 1, header.length - 1);
        int length = PacketChannel.payloadLength(header, 0);
        if (length == 0 || length > MAX_GREETING || header[3] != 0) {
            throw notMySql();
        }
        byte[] packet = Arrays.copyOf(header, header.length + length);
        data.readFully(packet, header.length, length);
        // A PushbackInputStream would fill the driver's buffer from the socket, and so wait for a server that waits.
        input = new SequenceInputStream(new ByteArrayInputStream(packet), stream);
        ByteReader greeting = new ByteReader(packet).skip(header.length);
        byte first = (byte) greeting.octet();
        if (first == PacketChannel.ERROR) {
            return true; // The driver reports a refusal, such as "too many connections", and goes no further.
        } else if (first != PROTOCOL_VERSION) {
            throw notMySql();
        }
        // The capabilities follow the server's version, which ends in a NUL, and 13 bytes of id and salt.
        int versionLength =
                new String(packet, ISO_8859_1).substring(header.length + 1).indexOf('\0') + 1;
        return (greeting.skip(versionLength + 13L).unsigned(2) & CLIENT_SSL) != 0;
    }

    @Override
    public InputStream getInputStream() throws IOException {
        return input == null ? super.getInputStream() : input;
    }

    /** Layers TLS on this socket. The handshake checks the host's name, before any credential is sent. */
    SSLSocket startTls() throws IOException {
        SSLSocket secured = (SSLSocket) tlsSockets.createSocket(this, endpoint.host(), getPort(), true);
        if (endpoint.tls().mode() == MySqlTls.SslMode.VERIFY_IDENTITY) {
            SSLParameters parameters = secured.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            secured.setSSLParameters(parameters);
        }
        outermost = secured;
        return secured;
    }

    PacketChannel toChannel(Duration readTimeout) throws IOException {
        outermost.setSoTimeout((int) Math.min(Integer.MAX_VALUE, Math.max(1, readTimeout.toMillis())));
        return new PacketChannel(outermost.getInputStream(), outermost.getOutputStream(), this);
    }

    /** A web server would stay silent for the whole time-out, so a short silence is looked into. */
    private byte firstByte(DataInputStream data) throws IOException {
        int patience = getSoTimeout();
        if (patience > 2 * WebServerProbe.SILENCE_MS) {
            try {
                setSoTimeout(WebServerProbe.SILENCE_MS);
                return data.readByte();
            } catch (SocketTimeoutException silence) {
                if (WebServerProbe.answersAt(getRemoteSocketAddress())) {
                    throw notMySql();
                }
            } finally {
                setSoTimeout(patience);
            }
        }
        return data.readByte();
    }

    private static SettingException notMySql() {
        return new SettingException(
                MySqlEndpoint.PORT, "What answers is not MySQL's classic protocol, whose usual port is 3306.");
    }
}
