package dev.millrace.bench;

import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.TestbedException;

/** Compares every field of every document with its row, a page of ids at a time. */
record IndexCheck(Workload workload, Search search) {
    private static final int PAGE = 5000;

    /** The table has a view {@code <table>_documents} of the ids and the documents that they should have. */
    void require(String index, String table) {
        long documents = search.count(index, Search.MATCH_ALL);
        if (documents != workload.rows()) {
            throw new TestbedException("%s holds %d documents, not %d".formatted(index, documents, workload.rows()));
        }
        for (int from = 1; from <= workload.rows(); from += PAGE) {
            int to = from + PAGE - 1;
            Documents want = Documents.selected(
                    workload.database(),
                    "SELECT * FROM shop." + table + "_documents WHERE id BETWEEN " + from + " AND " + to);
            Documents got =
                    Documents.matching(search, index, "{\"range\":{\"id\":{\"gte\":" + from + ",\"lte\":" + to + "}}}");
            want.differenceFrom(got).ifPresent(difference -> {
                throw new TestbedException(index + " differs from its table: " + difference);
            });
        }
    }
}
