package dev.millrace.chaos;

import dev.millrace.testbed.Json;
import dev.millrace.testbed.Search;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Shows at rest that passes still leave unchanged documents alone. If the sink wrote them all, the comparisons would
 * pass without ever having met a sweep that must spare some.
 */
record SkippingCheck(Setup setup, Search search, Workload workload, Referee referee) {
    /** A pass may have to write everything for the sake of an earlier fault, such as added partitions. */
    private static final int PASSES = 3;

    /** Throws a {@link Finding} unless one of a few passes leaves a document as it is. */
    void run() {
        for (int pass = 0; pass < PASSES; pass++) {
            if (setup.sabotage().contains(Sabotage.NO_HASHES)) {
                removeHashes();
            }
            List<String> before = versions();
            workload.run(Ledger.STATEMENT_CHANGES);
            // Only the pass's sweep can remove the deleted account, so the pass is over once the indices are right.
            referee.requireEqual(setup.patience());
            if (!Collections.disjoint(before, versions())) {
                return;
            }
        }
        throw new Finding("Each of " + PASSES + " passes wrote all unchanged documents of " + index() + " again");
    }

    /** Each lasting row's id with the version of its document. */
    private List<String> versions() {
        String ids = Json.write(Map.of("ids", LastingRows.IDS));
        return search.request("POST", "/" + index() + "/_mget?_source=false", ids)
                .path("docs")
                .valueStream()
                .filter(document -> document.has("_version"))
                .map(document -> document.path("_id").asText() + "@" + document.path("_version"))
                .toList();
    }

    private void removeHashes() {
        for (String id : LastingRows.IDS) {
            search.request("POST", "/" + index() + "/_update/" + id, "{\"doc\": {\"_origin\": {\"hash\": null}}}");
        }
        search.request("POST", "/" + index() + "/_refresh");
    }

    private String index() {
        return setup.index("accounts");
    }
}
