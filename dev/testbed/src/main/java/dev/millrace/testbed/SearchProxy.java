package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPInputStream;

/** A loopback HTTP proxy that makes a real search node answer as one of the {@link HostedServices} does. */
public final class SearchProxy implements AutoCloseable {
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final HttpServer server;

    /** Answers a request, by itself or with the help of the node. */
    public interface Service {
        Reply answer(Request request);
    }

    /** {@code sent} is the body as it arrived, which may be compressed. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Request(String method, URI target, Headers headers, byte[] sent) {
        public String body() {
            return attempt(
                    "read a request",
                    () -> new String(
                            headers.containsKey("Content-Encoding")
                                    ? new GZIPInputStream(new ByteArrayInputStream(sent)).readAllBytes()
                                    : sent,
                            UTF_8));
        }

        public JsonNode sendTo(Search node) {
            return node.request(method, target.toString(), body());
        }
    }

    public record Reply(int status, String body) {
        public static Reply of(JsonNode body) {
            return new Reply(body.has("error") ? body.path("status").asInt(400) : 200, body.toString());
        }
    }

    public SearchProxy(Service service) {
        server = attempt("listen", () -> HttpServer.create(new InetSocketAddress(Machine.LOOPBACK, 0), 0));
        server.createContext("/", exchange -> relay(exchange, service));
        server.start();
    }

    public String url() {
        return "http://" + Machine.LOOPBACK + ":" + server.getAddress().getPort();
    }

    /** The method, path and query of each request so far. */
    public List<String> requests() {
        return requests;
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void relay(HttpExchange exchange, Service service) throws IOException {
        try (exchange) {
            requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
            Reply reply = service.answer(new Request(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI(),
                    exchange.getRequestHeaders(),
                    exchange.getRequestBody().readAllBytes()));
            byte[] body = reply.body().getBytes(UTF_8);
            exchange.sendResponseHeaders(reply.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
