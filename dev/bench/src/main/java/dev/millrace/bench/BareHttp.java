package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.testbed.Search;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;

/** Requests that cost their sender next to nothing, for measuring a search node on its own. */
final class BareHttp {
    private static final int HEAD_BYTES = 4_096;

    private BareHttp() {}

    /** Returns the reply's beginning, and discards the rest. */
    static String post(Search search, String path, byte[] body) {
        return attempt("post to " + path, () -> {
            HttpURLConnection request =
                    (HttpURLConnection) URI.create(search.url() + path).toURL().openConnection(Proxy.NO_PROXY);
            request.setRequestProperty("Content-Type", "application/json");
            request.setRequestProperty("Accept", "application/json");
            request.setDoOutput(true);
            request.getOutputStream().write(body);
            try (InputStream reply = request.getInputStream()) {
                String head = new String(reply.readNBytes(HEAD_BYTES), UTF_8);
                reply.transferTo(OutputStream.nullOutputStream());
                return head;
            }
        });
    }
}
