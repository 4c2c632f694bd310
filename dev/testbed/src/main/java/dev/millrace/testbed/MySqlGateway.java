package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.function.Predicate;

/**
 * A loopback proxy that logs clients in by itself. Like ProxySQL it greets as MySQL 5.5.30, and like RDS under IAM it
 * asks for the password in clear, over TLS with {@link Certificates}. The user must have no password on the server.
 * Packets are held as Latin-1 text, one character for each byte.
 */
public final class MySqlGateway implements AutoCloseable {
    private static final int CLIENT_MYSQL = 0x01;
    /** In the second byte of the capabilities. */
    private static final int CLIENT_SSL = 0x08;

    private static final int USER_AT = 32;
    private static final String SWITCH_PLUGIN = "\376";

    private final Database database;
    private final Predicate<String> accepts;
    private final ServerSocket listener;

    public MySqlGateway(Database database, Predicate<String> accepts) {
        this.database = database;
        this.accepts = accepts;
        listener = attempt("listen", () -> new ServerSocket(0, 50, InetAddress.getByName(Machine.LOOPBACK)));
        inBackground(this::accept);
    }

    private interface Work {
        void run() throws IOException;
    }

    public int port() {
        return listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void accept() throws IOException {
        while (!listener.isClosed()) {
            Socket client = listener.accept();
            inBackground(() -> serve(client));
        }
    }

    private void serve(Socket plain) throws IOException {
        try (plain;
                Socket server = new Socket(database.host(), database.port())) {
            plain.setTcpNoDelay(true);
            String greeting = read(server);
            char[] rest = greeting.substring(greeting.indexOf('\0')).toCharArray();
            rest[14] = (char) (rest[14] | CLIENT_MYSQL);
            rest[15] = (char) (rest[15] | CLIENT_SSL);
            write(plain, 0, "\n5.5.30" + new String(rest));
            read(plain);
            Socket client = Certificates.serverContext().getSocketFactory().createSocket(plain, null, true);
            String login = read(client);
            write(client, 3, SWITCH_PLUGIN + "mysql_clear_password\0");
            if (!accepts.test(read(client).replace("\0", ""))) {
                write(client, 5, "\377\025\004#28000Access denied");
                return;
            }
            write(client, 5, logIn(server, login));
            inBackground(() -> {
                try (server) {
                    client.getInputStream().transferTo(server.getOutputStream());
                }
            });
            server.getInputStream().transferTo(client.getOutputStream());
        }
    }

    /** Passes on the client's login without TLS and without a password, and returns the server's verdict. */
    private static String logIn(Socket server, String login) throws IOException {
        int scrambleAt = login.indexOf('\0', USER_AT) + 1;
        StringBuilder own =
                new StringBuilder(login).replace(scrambleAt, scrambleAt + 1 + login.charAt(scrambleAt), "\0");
        own.setCharAt(1, (char) (own.charAt(1) & ~CLIENT_SSL));
        write(server, 1, own.toString());
        String verdict = read(server);
        if (verdict.startsWith(SWITCH_PLUGIN)) {
            write(server, 3, "");
            return read(server);
        }
        return verdict;
    }

    private static String read(Socket from) throws IOException {
        byte[] header = from.getInputStream().readNBytes(4);
        if (header.length < 4) {
            throw new IOException("The peer has left.");
        }
        return new String(from.getInputStream().readNBytes((header[0] & 0xff) | (header[1] & 0xff) << 8), ISO_8859_1);
    }

    private static void write(Socket to, int sequence, String payload) throws IOException {
        char[] header = {(char) (payload.length() & 0xff), (char) (payload.length() >> 8), 0, (char) sequence};
        to.getOutputStream().write((new String(header) + payload).getBytes(ISO_8859_1));
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException expected) {
                // Either side has ended the connection.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
