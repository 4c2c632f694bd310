package dev.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.testbed.Search;
import dev.millrace.testbed.TestbedException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The fastest way for one client to have an index's documents sent: a scroll in index order that discards its pages. */
final class BareScroll {
    private static final int PAGE = 10_000;
    private static final Pattern PAGE_WITH_HITS = Pattern.compile("\"_scroll_id\":\"([^\"]+)\".*\"_source\"");

    private BareScroll() {}

    static Result read(Rig rig, String index, int documents) {
        return rig.time(() -> scroll(rig.search(), index, documents));
    }

    private static int scroll(Search search, String index, int documents) {
        String next =
                page(search, "/" + index + "/_search?scroll=1m", "{\"size\": " + PAGE + ", \"sort\": [\"_doc\"]}");
        for (int read = PAGE; read < documents; read += PAGE) {
            next = page(search, "/_search/scroll?scroll=1m", next);
        }
        search.request("DELETE", "/_search/scroll", next);
        return documents;
    }

    /** Returns the request for the next one. */
    private static String page(Search search, String path, String body) {
        String head = BareHttp.post(search, path, body.getBytes(UTF_8));
        Matcher id = PAGE_WITH_HITS.matcher(head);
        if (!id.find()) {
            throw new TestbedException("The scroll ended early: " + head);
        }
        return "{\"scroll_id\": \"" + id.group(1) + "\"}";
    }
}
