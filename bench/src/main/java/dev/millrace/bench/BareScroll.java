package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.testbed.Search;
import dev.millrace.testbed.TestbedException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The fastest way for one client to have an index's documents sent: a scroll in index order that discards its pages. */
final class BareScroll {
    private static final int PAGE = 10_000;
    private static final int HEAD_BYTES = 4_096;
    private static final Pattern PAGE_WITH_HITS = Pattern.compile("\"_scroll_id\":\"([^\"]+)\".*\"_source\"");

    private BareScroll() {}

    /** In documents a second. */
    static double rate(Search search, String index, int documents) {
        long start = System.nanoTime();
        String next =
                page(search, "/" + index + "/_search?scroll=1m", "{\"size\": " + PAGE + ", \"sort\": [\"_doc\"]}");
        for (int read = PAGE; read < documents; read += PAGE) {
            next = page(search, "/_search/scroll?scroll=1m", next);
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        search.request("DELETE", "/_search/scroll", next);
        return documents / seconds;
    }

    /** Returns the request for the next one. */
    private static String page(Search search, String path, String body) {
        String head = attempt("scroll", () -> {
            HttpURLConnection request =
                    (HttpURLConnection) URI.create(search.url() + path).toURL().openConnection(Proxy.NO_PROXY);
            request.setRequestProperty("Content-Type", "application/json");
            request.setRequestProperty("Accept", "application/json");
            request.setDoOutput(true);
            request.getOutputStream().write(body.getBytes(UTF_8));
            try (InputStream reply = request.getInputStream()) {
                String first = new String(reply.readNBytes(HEAD_BYTES), UTF_8);
                reply.transferTo(OutputStream.nullOutputStream());
                return first;
            }
        });
        Matcher id = PAGE_WITH_HITS.matcher(head);
        if (!id.find()) {
            throw new TestbedException("The scroll ended early: " + head);
        }
        return "{\"scroll_id\": \"" + id.group(1) + "\"}";
    }
}
