package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A loopback TCP relay in front of a server, which breaks as networks do. Driven from one thread. */
public final class Proxy implements AutoCloseable {
    private static final long NO_CUT = Long.MAX_VALUE;

    private final int port = Machine.freePort();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
    private final AtomicLong bytesUntilCut = new AtomicLong(NO_CUT);
    private final Map<String, String> rewrites = new ConcurrentHashMap<>();
    private final Set<String> held = ConcurrentHashMap.newKeySet();
    private volatile int target;
    private volatile Duration delay = Duration.ZERO;
    private volatile CountDownLatch flowing = new CountDownLatch(0);
    private Listener listener;

    private record Listener(ServerSocket socket, Thread acceptor) {}

    private Proxy(int target) {
        this.target = target;
        this.listener = listen();
    }

    public static Proxy to(int loopbackPort) {
        return new Proxy(loopbackPort);
    }

    public int port() {
        return port;
    }

    /** Drops the open connections; new ones are served. */
    public void cut() {
        // A client may connect again at once, and that connection must stay.
        List.copyOf(sockets).forEach(this::drop);
    }

    /** Cuts once, when the server has sent this many more bytes: in the middle of a message, if need be. */
    public void cutAfter(long bytes) {
        bytesUntilCut.set(bytes);
    }

    /** Keeps connections open and accepts new ones, but passes nothing on until {@link #heal()}. */
    public void stall() {
        if (flowing.getCount() == 0) {
            flowing = new CountDownLatch(1);
        }
    }

    /** Whether a stall has held back this Latin-1 text. */
    public boolean hasHeld(String text) {
        return held.stream().anyMatch(buffer -> buffer.contains(text));
    }

    /** Holds each buffer for this long, in both directions, as a link that is slow and narrow does. */
    public void slowDown(Duration perBuffer) {
        delay = perBuffer;
    }

    /** The open connections stay open and never pass another byte; new ones are served. */
    public void silence() {
        silenced.addAll(sockets);
    }

    /** Drops the open connections and refuses new ones until {@link #heal()}. */
    public void refuse() {
        attempt("stop listening", () -> {
            listener.socket().close();
            listener.acceptor().join();
            return true;
        });
        cut();
    }

    public void heal() {
        flowing.countDown();
        if (listener.socket().isClosed()) {
            listener = listen();
        }
    }

    /** Drops the open connections and sends new ones to another port, as a failover does. */
    public void redirect(int loopbackPort) {
        target = loopbackPort;
        cut();
    }

    /** Sends new connections to another port and leaves the open ones, as a change of a DNS name does. */
    public void rename(int loopbackPort) {
        target = loopbackPort;
    }

    /** From now on, replaces this Latin-1 text in what the server sends, by another of the same length. */
    public void rewrite(String text, String replacement) {
        rewrites.put(text, replacement);
    }

    @Override
    public void close() {
        refuse();
        flowing.countDown();
    }

    private Listener listen() {
        return attempt("listen on port " + port, () -> {
            ServerSocket socket = new ServerSocket();
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(Machine.LOOPBACK, port));
            return new Listener(socket, background(() -> accept(socket)));
        });
    }

    private void accept(ServerSocket socket) {
        while (!socket.isClosed()) {
            try {
                link(socket.accept());
            } catch (IOException closed) {
                drop(socket);
            }
        }
    }

    private void link(Socket client) {
        Socket server = new Socket();
        sockets.addAll(Set.of(client, server));
        try {
            server.connect(new InetSocketAddress(Machine.LOOPBACK, target));
            background(() -> relay(client, server, new AtomicLong(NO_CUT), Map.of()));
            background(() -> relay(server, client, bytesUntilCut, rewrites));
        } catch (IOException serverIsDown) {
            drop(client);
            drop(server);
        }
    }

    private void relay(Socket from, Socket to, AtomicLong allowance, Map<String, String> replacements) {
        byte[] buffer = new byte[32 * 1024];
        try {
            to.setTcpNoDelay(true);
            InputStream input = from.getInputStream();
            while (true) {
                int read = input.read(buffer);
                if (flowing.getCount() > 0 && read > 0) {
                    held.add(new String(buffer, 0, read, ISO_8859_1));
                }
                flowing.await();
                TimeUnit.MILLISECONDS.sleep(delay.toMillis());
                if (read < 0) {
                    return;
                }
                if (silenced.contains(from)) {
                    continue;
                }
                replacements.forEach((text, replacement) -> {
                    String rewritten = new String(buffer, 0, read, ISO_8859_1).replace(text, replacement);
                    System.arraycopy(rewritten.getBytes(ISO_8859_1), 0, buffer, 0, read);
                });
                long allowed = allowance.getAndUpdate(left -> left <= read ? NO_CUT : left - read);
                to.getOutputStream().write(buffer, 0, (int) Math.min(read, allowed));
                if (allowed <= read) {
                    cut();
                }
            }
        } catch (IOException | InterruptedException expected) {
            // Either side, or a cut, ended the connection.
        } finally {
            drop(from);
            drop(to);
        }
    }

    private void drop(Closeable socket) {
        sockets.removeIf(socket::equals);
        attempt("close a socket", () -> {
            socket.close();
            return true;
        });
    }

    private static Thread background(Runnable work) {
        Thread thread = new Thread(work, "testbed-proxy");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
