package dev.millrace.cli.verify;

import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.preview.RenderedRow;
import dev.millrace.cli.search.DocumentScroll;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.IndexedDocument;
import dev.millrace.cli.search.OriginQueries;
import dev.millrace.sink.api.PreviewDocument;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import me.tongfei.progressbar.ProgressBar;

/**
 * Reads the tables and their documents side by side, each in its own cheapest order, and matches their hashes. A row or
 * a document without a match is a suspect: a difference, or a change that is still on its way.
 */
final class HashScan implements AutoCloseable {
    private static final int CHUNK_ROWS = 4096;
    private static final int ROWS_WORTH_TWO_SCROLLS = 50_000;

    /** The entry for a document that is allowed to have no row. */
    private static final Difference HARMLESS = Difference.ofDocument(DifferenceKind.STRAY, "", Difference.NOWHERE, 0);

    private final VerifyContext context;
    private final ScanPlanner planner;
    private final ProgressBar progress;
    private final IndexClient index;
    private final DocumentHasher hashes = new DocumentHasher();
    private final HashMatcher<Difference> matcher;
    private final ExecutorService readers = Executors.newCachedThreadPool();
    private final Set<Destination> scrolled = new HashSet<>();
    private final ForeignDocumentFinder foreignDocuments;
    private final Map<String, Long> rowsByTable = new HashMap<>();
    private boolean complete = true;
    private volatile boolean abandoned;

    HashScan(VerifyContext context, ScanPlanner planner, ProgressBar progress) {
        this.context = context;
        this.planner = planner;
        this.progress = progress;
        index = context.index();
        matcher = new HashMatcher<>(context.codec());
        foreignDocuments = new ForeignDocumentFinder(context, planner);
    }

    /**
     * Reads one table. Its scrolls are opened before the first row is read. Otherwise they could show the document of a
     * row that was inserted behind the reader, which would be taken for a stray.
     */
    void read(ScanPlanner.Plan plan) {
        List<DocumentScroll> scrolls = new ArrayList<>();
        List<Future<?>> reads = new ArrayList<>();
        try {
            for (Destination destination : plan.destinations()) {
                if (scrolled.add(destination) && index.refresh(destination.indices())) {
                    String name =
                            planner.forbidsStrays(destination) ? plan.table().name() : "";
                    for (Object query : splitQueries(destination, plan.estimatedRows())) {
                        DocumentScroll scroll = new DocumentScroll(
                                index, destination.indices(), query, true, plan.pageSize(), context.documentThrottle());
                        scrolls.add(scroll);
                        reads.add(readers.submit(() -> scroll.forEachPage(page -> enter(name, destination, page))));
                    }
                }
            }
            readRows(plan, reads);
            reads.forEach(Waiting::get);
        } catch (RuntimeException e) {
            abandoned = true;
            throw e;
        } finally {
            scrolls.forEach(DocumentScroll::close);
        }
    }

    /** Returns false if a row went to a destination that was not planned, and whose documents were thus not read. */
    boolean isComplete() {
        return complete;
    }

    Map<String, Long> rowsByTable() {
        return rowsByTable;
    }

    void suspects(Consumer<Difference> rows, Consumer<Difference> documents) {
        matcher.match((expected, found) -> expected != found, rows, document -> {
            if (!document.table().isEmpty()) {
                documents.accept(document);
            }
        });
        foreignDocuments.find(rowsByTable.keySet(), documents);
    }

    @Override
    public void close() {
        readers.shutdownNow();
        matcher.close();
    }

    /**
     * Splits a large table's documents by {@code _seq_no} between two scrolls, since one scroll uses only one thread of
     * the server. A sliced scroll would take every other document, which is several times slower than reading
     * neighbours. A write raises a document's number, so none is missed if the lower half is opened first.
     */
    private List<Object> splitQueries(Destination destination, long rows) {
        Object all = OriginQueries.of(destination);
        if (rows < ROWS_WORTH_TWO_SCROLLS) {
            return List.of(all);
        }
        long middle = index.aggregateSeqNo(destination.indices(), "avg", all).asLong();
        return List.of(
                OriginQueries.all(all, OriginQueries.range(OriginQueries.SEQ_NO, "lt", middle)),
                OriginQueries.all(all, OriginQueries.range(OriginQueries.SEQ_NO, "gte", middle)));
    }

    private void enter(String name, Destination destination, List<IndexedDocument> page) {
        if (abandoned) {
            throw new CancellationException();
        }
        for (IndexedDocument whole : page) {
            IndexedDocument hit = destination.upserts() ? whole.partOf(destination.table(), List.of()) : whole;
            if (hit == null) {
                continue;
            }
            DocumentAddress at = hit.address();
            DocumentAddress asWritten =
                    destination.via() == null ? new DocumentAddress(destination.indices(), at.id(), at.routing()) : at;
            matcher.addRight(
                    hashes.of(destination.table(), asWritten, hit.json(), hit.contentLength()),
                    name.isEmpty() ? HARMLESS : Difference.ofDocument(DifferenceKind.STRAY, name, at, hit.version()));
        }
    }

    private void readRows(ScanPlanner.Plan plan, List<Future<?>> reads) {
        PipelineTable table = plan.table();
        String name = table.name();
        Map<Destination, Target> targets = new HashMap<>();
        plan.destinations().forEach(destination -> targets.put(destination, target(name, destination)));
        rowsByTable.put(name, 0L);
        table.rows().forEachBatch(context.rowThrottle().batch(CHUNK_ROWS), batch -> {
            for (RenderedRow row : table.render(batch)) {
                enter(table, name, row, targets);
            }
            rowsByTable.merge(name, (long) batch.size(), Long::sum);
            progress.stepBy(batch.size());
            Waiting.pause(context.rowThrottle().restAfter(batch.size()));
            reads.stream().filter(Future::isDone).forEach(Waiting::get);
        });
    }

    private void enter(PipelineTable table, String name, RenderedRow row, Map<Destination, Target> targets) {
        if (row.rejection() != null) {
            matcher.addLeft(
                    hashes.of(new DocumentAddress(name, row.key(), null)),
                    Difference.rejected(name, row.key(), Difference.NOWHERE, row.rejection()));
        }
        for (PreviewDocument write : row.documents()) {
            Target target = targets.get(write.destination());
            if (target == null) {
                planner.learn(table, row);
                complete = false;
                target = target(name, write.destination());
                targets.put(write.destination(), target);
            }
            DocumentAddress address = write.address();
            if (target.indices().add(address.index())) {
                foreignDocuments.note(address.index(), name, write.destination());
            }
            byte[] json = write.content();
            long hash = hashes.of(write.destination().table(), address, json, json.length - 1);
            matcher.addLeft(target.ingested() ? ~hash : hash, Difference.missing(name, row.key(), address));
        }
    }

    private Target target(String name, Destination destination) {
        if (destination.via() == null) {
            foreignDocuments.note(destination.indices(), name, destination);
        }
        List<String> pipelines =
                context.ingest().settings(destination.indices()).pipelines(destination.pipeline());
        return new Target(new HashSet<>(), !pipelines.isEmpty());
    }

    /**
     * What is known of one destination of a table.
     *
     * @param ingested whether an ingest pipeline changes the documents, so that equal bytes prove nothing
     */
    private record Target(Set<String> indices, boolean ingested) {}
}
