package dev.millrace.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProxyTest {
    @AutoClose
    private final ServerSocket server = listen();

    @AutoClose
    private final Proxy proxy = Proxy.to(server.getLocalPort());

    ProxyTest() throws IOException {}

    @Test
    void cutsAfterTheGivenByteAndOnlyOnce() throws IOException {
        proxy.cutAfter(2);
        assertThat(transfer(server, new byte[] {1, 2, 3, 4})).containsExactly(1, 2);
        assertThat(transfer(server, new byte[] {1, 2, 3, 4})).containsExactly(1, 2, 3, 4);
    }

    @Test
    void holdsBytesWhileStalled() throws IOException {
        try (Socket client = connect();
                Socket accepted = server.accept()) {
            proxy.stall();
            accepted.getOutputStream().write(7);
            client.setSoTimeout(200);
            assertThatThrownBy(client.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);

            proxy.heal();
            client.setSoTimeout(0);
            assertThat(client.getInputStream().read()).isEqualTo(7);
        }
    }

    @Test
    void silencesOpenConnectionsOnly() throws IOException {
        try (Socket client = connect();
                Socket accepted = server.accept()) {
            proxy.silence();
            accepted.getOutputStream().write(7);
            assertThat(transfer(server, new byte[] {1})).containsExactly(1);
            client.setSoTimeout(200);
            assertThatThrownBy(client.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void refusesUntilHealed() throws IOException {
        try (Socket client = connect();
                Socket accepted = server.accept()) {
            proxy.refuse();
            assertThat(client.getInputStream().read()).isEqualTo(-1);
            assertThat(accepted.getInputStream().read()).isEqualTo(-1);
        }
        assertThatThrownBy(this::connect).isInstanceOf(ConnectException.class);

        proxy.heal();
        assertThat(transfer(server, new byte[] {1})).containsExactly(1);
    }

    @Test
    void redirectsToAnotherServer() throws IOException {
        try (ServerSocket other = listen()) {
            proxy.redirect(other.getLocalPort());
            assertThat(transfer(other, new byte[] {1})).containsExactly(1);
        }
    }

    private byte[] transfer(ServerSocket from, byte[] bytes) throws IOException {
        try (Socket client = connect()) {
            try (Socket accepted = from.accept()) {
                accepted.getOutputStream().write(bytes);
            }
            return client.getInputStream().readAllBytes();
        }
    }

    private Socket connect() throws IOException {
        return new Socket(Machine.LOOPBACK, proxy.port());
    }

    private static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 5, InetAddress.getByName(Machine.LOOPBACK));
    }
}
