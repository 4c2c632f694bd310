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
 * Reads the tables and their documents side by side, each in its own cheapest order, and enters a hash of each in a
 * ledger. Those that find no partner are the suspects.
 */
final class HashScan implements AutoCloseable {
    private static final int CHUNK_ROWS = 4096;
    private static final int ROWS_WORTH_TWO_SCROLLS = 50_000;

    /** Stands for a document that may be there without a row. */
    private static final Difference HARMLESS = Difference.ofDocument(DifferenceKind.STRAY, "", Difference.NOWHERE, 0);

    private final VerifyContext bench;
    private final ScanPlanner survey;
    private final ProgressBar progress;
    private final IndexClient index;
    private final DocumentHasher hashes = new DocumentHasher();
    private final HashMatcher<Difference> ledger;
    private final ExecutorService readers = Executors.newCachedThreadPool();
    private final Set<Destination> scrolled = new HashSet<>();
    private final ForeignDocumentFinder outsiders;
    private final Map<String, Long> rowsByTable = new HashMap<>();
    private boolean complete = true;
    private volatile boolean abandoned;

    HashScan(VerifyContext bench, ScanPlanner survey, ProgressBar progress) {
        this.bench = bench;
        this.survey = survey;
        this.progress = progress;
        index = bench.index();
        ledger = new HashMatcher<>(bench.codec());
        outsiders = new ForeignDocumentFinder(bench, survey);
    }

    /**
     * The documents are those of a moment before the first row is read. A document of a later moment could be that of a
     * row which was inserted behind the reader, and would be taken for a stray.
     */
    void read(ScanPlanner.Plan plan) {
        List<DocumentScroll> scrolls = new ArrayList<>();
        List<Future<?>> reads = new ArrayList<>();
        try {
            for (Destination destination : plan.destinations()) {
                if (scrolled.add(destination) && index.refresh(destination.indices())) {
                    String table =
                            survey.forbidsStrays(destination) ? plan.subject().name() : "";
                    for (Object query : shares(destination, plan.estimatedRows())) {
                        int pageSize = bench.documentPace().batch(plan.pageSize());
                        DocumentScroll scroll = new DocumentScroll(index, destination.indices(), query, true, pageSize);
                        scrolls.add(scroll);
                        reads.add(readers.submit(() -> scroll.forEachPage(page -> enter(table, destination, page))));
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

    /** False if a row went where the survey had not seen any go, so that those documents were not read. */
    boolean isComplete() {
        return complete;
    }

    Map<String, Long> rowsByTable() {
        return rowsByTable;
    }

    void suspects(Consumer<Difference> rows, Consumer<Difference> documents) {
        ledger.settle((expected, found) -> expected != found, rows, document -> {
            if (!document.table().isEmpty()) {
                documents.accept(document);
            }
        });
        outsiders.find(rowsByTable.keySet(), documents);
    }

    @Override
    public void close() {
        readers.shutdownNow();
        ledger.close();
    }

    /**
     * One scroll keeps one thread of the server busy. Its own slices would take every other document, and it reads
     * neighbours several times faster. A write raises a document's number, so with the lower half opened first none
     * falls between the two.
     */
    private List<Object> shares(Destination destination, long rows) {
        Object all = OriginQueries.of(destination);
        if (rows < ROWS_WORTH_TWO_SCROLLS) {
            return List.of(all);
        }
        long middle = index.search(destination.indices(), OriginQueries.overSeqNo("avg", all))
                .at("/aggregations/it/value")
                .asLong();
        return List.of(
                OriginQueries.all(all, OriginQueries.range(OriginQueries.SEQ_NO, "lt", middle)),
                OriginQueries.all(all, OriginQueries.range(OriginQueries.SEQ_NO, "gte", middle)));
    }

    private void enter(String table, Destination destination, List<IndexedDocument> page) {
        if (abandoned) {
            throw new CancellationException();
        }
        for (IndexedDocument hit : page) {
            DocumentAddress at = hit.address();
            DocumentAddress asWritten =
                    destination.via() == null ? new DocumentAddress(destination.indices(), at.id(), at.routing()) : at;
            ledger.addRight(
                    hashes.of(destination.table(), asWritten, hit.json(), hit.contentLength()),
                    table.isEmpty() ? HARMLESS : Difference.ofDocument(DifferenceKind.STRAY, table, at, hit.version()));
        }
        Waiting.pause(bench.documentPace().restAfter(page.size()));
    }

    private void readRows(ScanPlanner.Plan plan, List<Future<?>> reads) {
        PipelineTable subject = plan.subject();
        String table = subject.name();
        Map<Destination, Lane> lanes = new HashMap<>();
        plan.destinations().forEach(destination -> lanes.put(destination, lane(table, destination)));
        rowsByTable.put(table, 0L);
        subject.rows().forEachBatch(bench.rowPace().batch(CHUNK_ROWS), batch -> {
            for (RenderedRow row : subject.render(batch)) {
                enter(subject, table, row, lanes);
            }
            rowsByTable.merge(table, (long) batch.size(), Long::sum);
            progress.stepBy(batch.size());
            Waiting.pause(bench.rowPace().restAfter(batch.size()));
            reads.stream().filter(Future::isDone).forEach(Waiting::get);
        });
    }

    private void enter(PipelineTable subject, String table, RenderedRow row, Map<Destination, Lane> lanes) {
        if (row.rejection() != null) {
            ledger.addLeft(
                    hashes.of(new DocumentAddress(table, row.key(), null)),
                    Difference.rejected(table, row.key(), row.rejection()));
        }
        for (PreviewDocument write : row.documents()) {
            Lane lane = lanes.get(write.destination());
            if (lane == null) {
                survey.learn(subject, row);
                complete = false;
                lane = lane(table, write.destination());
                lanes.put(write.destination(), lane);
            }
            DocumentAddress address = write.address();
            if (lane.indices().add(address.index())) {
                outsiders.note(address.index(), table, write.destination());
            }
            byte[] json = write.content();
            long hash = hashes.of(write.destination().table(), address, json, json.length - 1);
            ledger.addLeft(lane.ingested() ? ~hash : hash, Difference.missing(table, row.key(), address));
        }
    }

    private Lane lane(String table, Destination destination) {
        if (destination.via() == null) {
            outsiders.note(destination.indices(), table, destination);
        }
        List<String> pipelines = bench.ingest().traits(destination.indices()).pipelines(destination.pipeline());
        return new Lane(new HashSet<>(), !pipelines.isEmpty());
    }

    /**
     * One table's way to one destination.
     *
     * @param ingested whether the cluster changes documents, so that equal bytes prove nothing
     */
    private record Lane(Set<String> indices, boolean ingested) {}
}
