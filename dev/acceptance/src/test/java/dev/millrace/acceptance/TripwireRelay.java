package dev.millrace.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.millrace.testbed.Search;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/** Passes requests on to the search node. Once the node has carried out a chosen one, it acts before the answer leaves. */
final class TripwireRelay implements AutoCloseable {
    private final Search search;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicReference<Tripwire> armed = new AtomicReference<>();

    private record Tripwire(Pattern request, Runnable action, CompletableFuture<Boolean> tripped) {}

    TripwireRelay(Search search) throws IOException {
        this.search = search;
        server = HttpServer.create(new InetSocketAddress(search.host(), 0), 0);
        server.createContext("/", this::relay);
        server.setExecutor(threads);
        server.start();
    }

    String url() {
        return "http://" + search.host() + ":" + server.getAddress().getPort();
    }

    /** The pattern is sought in the method, the path and the body, with a blank between them. */
    CompletableFuture<Boolean> after(String request, Runnable action) {
        Tripwire wire = new Tripwire(Pattern.compile(request, Pattern.DOTALL), action, new CompletableFuture<>());
        armed.set(wire);
        return wire.tripped;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void relay(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        String method = exchange.getRequestMethod();
        String target = exchange.getRequestURI().toString();
        JsonNode reply = search.request(method, target, body);
        Tripwire wire = armed.get();
        if (wire != null
                && wire.request.matcher(method + " " + target + " " + body).find()
                && armed.compareAndSet(wire, null)) {
            wire.action.run();
            wire.tripped.complete(true);
        }
        byte[] bytes = reply.toString().getBytes(UTF_8);
        exchange.sendResponseHeaders(reply.has("error") ? reply.path("status").asInt() : 200, bytes.length);
        exchange.getResponseBody().write(bytes);
        exchange.close();
    }
}
