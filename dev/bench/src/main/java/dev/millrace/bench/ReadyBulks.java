package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.testbed.TestbedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;

/** The most that the search node can take: the table's documents, in bulks that were made beforehand. */
final class ReadyBulks {
    private static final int DOCUMENTS_PER_BULK = 5000;
    private static final int IN_FLIGHT = 3;

    private final Rig rig;
    private final List<byte[]> bulks = new ArrayList<>();

    ReadyBulks(Rig rig) {
        this.rig = rig;
    }

    Result send(Run run) {
        int rows = rig.shop().rows();
        for (int made = bulks.size() * DOCUMENTS_PER_BULK; made < rows; made += DOCUMENTS_PER_BULK) {
            bulks.add(bulkAfter(made));
        }
        Index index = new Index(rig.search(), run.name());
        index.create(rig.indexDefinition());
        rig.search().request("PUT", "/" + index.name() + "/_settings", "{\"refresh_interval\": -1}");
        Result result = rig.time(() -> sendAll(run, index));
        if (!run.warmUp() && index.count() != rows) {
            throw new TestbedException("The bulks left %d documents, not %d".formatted(index.count(), rows));
        }
        index.delete();
        return result;
    }

    private long sendAll(Run run, Index index) {
        long start = System.nanoTime();
        String path = "/" + index.name() + "/_bulk?filter_path=errors";
        List<Callable<String>> requests = bulks.stream()
                .<Callable<String>>map(bulk -> () ->
                        run.isOver((System.nanoTime() - start) / 1e9) ? "" : BareHttp.post(rig.search(), path, bulk))
                .toList();
        ExecutorService senders = Executors.newFixedThreadPool(IN_FLIGHT);
        try {
            attempt("send bulks", () -> senders.invokeAll(requests))
                    .forEach(reply -> attempt("send a bulk", reply::get));
        } finally {
            senders.shutdown();
        }
        return index.writes();
    }

    private byte[] bulkAfter(int id) {
        String sql = """
                SELECT id, REPLACE(REPLACE(document, '": ', '":'), ', "', ',"') FROM orders_documents
                WHERE id > %d ORDER BY id LIMIT %d""";
        return rig.shop().query(sql.formatted(id, DOCUMENTS_PER_BULK)).stream()
                .map(row -> "{\"index\":{\"_id\":\"" + row.get(0) + "\"}}\n" + row.get(1) + "\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8);
    }
}
