package dev.millrace.source.mysql.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Tells a web server from a slow MySQL. Both are silent at first, but a web server waits to be asked. */
final class WebServerProbe {
    /** MySQL greets at once, unless it is looking up our address or is overloaded. */
    static final int SILENCE_MS = 2000;

    private WebServerProbe() {}

    /** Asks on connections of its own, so that a MySQL which is only slow can still be logged in to. */
    static boolean answersAt(SocketAddress address) {
        try (Socket plain = connect(address)) {
            plain.getOutputStream().write("HEAD / HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
            if (new String(plain.getInputStream().readNBytes(5), US_ASCII).equals("HTTP/")) {
                return true;
            }
        } catch (SocketTimeoutException stillSilent) {
            return false;
        } catch (IOException cutOff) {
            return speaksTls(address);
        }
        return speaksTls(address);
    }

    private static boolean speaksTls(SocketAddress address) {
        SSLSocketFactory sockets = (SSLSocketFactory) SSLSocketFactory.getDefault();
        try (Socket plain = connect(address);
                SSLSocket secured = (SSLSocket) sockets.createSocket(plain, null, plain.getPort(), true)) {
            secured.startHandshake();
            return true;
        } catch (IOException e) {
            return ExceptionUtils.indexOfType(e, CertificateException.class) >= 0;
        }
    }

    private static Socket connect(SocketAddress address) throws IOException {
        Socket socket = new Socket();
        try {
            socket.connect(address, SILENCE_MS);
            socket.setSoTimeout(SILENCE_MS);
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}
