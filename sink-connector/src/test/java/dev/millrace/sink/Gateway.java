package dev.millrace.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Search;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

final class Gateway implements AutoCloseable {
    /** If not 0, every bulk is answered with this status and a page of HTML. */
    volatile int status;

    volatile int maxBytes = Integer.MAX_VALUE;
    /** The items with these action lines get a 429, and do not reach the node. */
    volatile Predicate<String> overloaded = action -> false;

    /** The next multi-gets get these replies, as from a replica that lags. */
    final Queue<JsonNode> staleReads = new ConcurrentLinkedQueue<>();

    /** The path and query of each bulk that has arrived. */
    final List<String> bulks = new CopyOnWriteArrayList<>();

    private final Search search;
    private final HttpServer server;

    Gateway(Search search) throws IOException {
        this.search = search;
        server = HttpServer.create(new InetSocketAddress(search.host(), 0), 0);
        server.createContext("/", this::relay);
        server.start();
    }

    String url() {
        return "http://" + search.host() + ":" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void relay(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        String target = exchange.getRequestURI().toString();
        if (!target.startsWith("/_bulk")) {
            JsonNode stale = target.startsWith("/_mget") ? staleReads.poll() : null;
            JsonNode reply = stale != null ? stale : search.request(exchange.getRequestMethod(), target, body);
            answer(exchange, reply.has("error") ? reply.path("status").asInt() : 200, reply.toString());
            return;
        }
        bulks.add(target);
        int refusal = body.length() > maxBytes ? 413 : status;
        if (refusal != 0) {
            answer(exchange, refusal, "<html>No.</html>");
        } else {
            answer(exchange, 200, bulk(target, body));
        }
    }

    private String bulk(String target, String body) {
        StringBuilder passed = new StringBuilder();
        List<Object> items = new ArrayList<>();
        for (Iterator<String> lines = body.lines().iterator(); lines.hasNext(); ) {
            String action = lines.next();
            boolean delete = action.startsWith("{\"delete\"");
            String item = action + "\n" + (delete ? "" : lines.next() + "\n");
            boolean refused = overloaded.test(action);
            passed.append(refused ? "" : item);
            Object refusal = Map.of("status", 429, "error", Map.of("type", "es_rejected_execution_exception"));
            items.add(refused ? Map.of(delete ? "delete" : "index", refusal) : null);
        }
        if (!passed.isEmpty()) {
            Iterator<JsonNode> real = search.request("POST", target, passed.toString())
                    .path("items")
                    .iterator();
            items.replaceAll(item -> item == null ? real.next() : item);
        }
        return Json.write(Map.of("items", items));
    }

    private static void answer(HttpExchange exchange, int code, String body) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        exchange.sendResponseHeaders(code, bytes.length);
        exchange.getResponseBody().write(bytes);
        exchange.close();
    }
}
