package dev.millrace.elasticsearch.source;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.PatternList;
import dev.millrace.core.SettingException;
import dev.millrace.elasticsearch.ConnectionCheck;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.source.emit.RedefinedException;
import dev.millrace.source.emit.UnavailableException;
import dev.millrace.source.poll.engine.PollingSettings;
import dev.millrace.transforms.HidingTransforms;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.common.config.Config;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tries the settings on the live cluster, with the requests that a task would make. */
final class SearchSourceChecks {
    private static final Logger LOG = LoggerFactory.getLogger(SearchSourceChecks.class);
    /** Someone is waiting for the validation, and a pattern may match thousands of indices. */
    private static final int MAX_INDICES_TRIED = 20;

    private static final int PAGE_BYTES = 1 << 20;

    private final SourceCluster cluster;
    private final DocumentSelection selection;
    private final IndexCatalog catalog;
    private final ParsedSettings problems;
    private final Map<String, SettingException> untrackable = new TreeMap<>();
    private boolean anyTracked;

    private SearchSourceChecks(SourceCluster cluster, DocumentSelection selection, ParsedSettings problems) {
        this.cluster = cluster;
        this.selection = selection;
        this.problems = problems;
        catalog = new IndexCatalog(cluster, selection);
    }

    static Config of(Map<String, String> given) {
        ParsedSettings problems = new ParsedSettings(SearchSourceSettings.definition(), given);
        Optional<SearchConnection> connection = SearchConnection.parse(problems);
        int known = problems.count();
        DocumentSelection selection = DocumentSelection.parse(problems);
        boolean wellFormed = problems.count() == known;
        connection.ifPresent(to -> {
            try (SourceCluster cluster = new SourceCluster(ConnectionCheck.impatientClient(to))) {
                if (ConnectionCheck.passes(cluster.client(), to, problems) && wellFormed) {
                    SearchSourceChecks checks = new SearchSourceChecks(cluster, selection, problems);
                    checks.note(checks::checkIndices);
                    checks.note(() -> checks.checkHiddenFields(HidingTransforms.of(given)));
                }
            }
        });
        return problems.toConfig();
    }

    private void checkIndices() {
        // The setting reread.tables may name a missing index, in order to release its sweep.
        PatternList reread = problems.parse(PollingSettings.REREAD_TABLES, PatternList::of);
        for (String name : selection.indices()) {
            if (!name.startsWith("-")
                    && !name.contains("*")
                    && !reread.matches(name)
                    && catalog.list(name).isEmpty()) {
                problems.add(
                        DocumentSelection.INDICES,
                        "There is no open index or alias " + name + " that the user may read. Check its spelling and"
                                + " the user's role, or write a pattern to wait for it.");
            }
        }
        List<String> tried = catalog.list(selection.expression()).stream()
                .limit(MAX_INDICES_TRIED)
                .toList();
        int known = problems.count();
        anyTracked = selection.goesBySeqNo() || tried.isEmpty();
        tried.forEach(name -> note(() -> checkIndex(name)));
        // A task leaves out an index that only a pattern has met, so settings that ran can be posted again.
        untrackable.forEach((name, refusal) -> {
            if (!anyTracked || selection.indices().contains(name)) {
                problems.add(refusal.setting(), refusal.reason());
            }
        });
        if (!anyTracked && problems.count() == known) {
            problems.add(
                    DocumentSelection.TRACKING_FIELD,
                    "No selected index has a field " + selection.trackingField() + ". Check its spelling, or leave"
                            + " this empty to go by _seq_no.");
        }
    }

    private void checkHiddenFields(HidingTransforms transforms) {
        List<String> excludes = problems.getBoolean(DocumentSelection.ALLOW_MISSING) ? List.of() : selection.excludes();
        if (!excludes.isEmpty() || transforms.hidesAny()) {
            new HiddenFieldChecks(cluster, selection, excludes, transforms)
                    .unmatchedIn(catalog.list(selection.expression()))
                    .forEach(name -> problems.add(name.setting(), name.message()));
        }
    }

    private void checkIndex(String name) {
        ShardSearcher searcher = new ShardSearcher(cluster, catalog.describe(name), selection, "", PAGE_BYTES);
        searcher.page(0, List.of(), List.of("_doc"), MissingNode.getInstance(), 1);
        if (selection.goesBySeqNo()) {
            searcher.checkpoints().refresh();
            String remedy = "Set this to a date, and " + DocumentSelection.TIEBREAKER + " to a unique field.";
            trySort(searcher, DocumentSelection.SEQ_NO, DocumentSelection.TRACKING_FIELD, remedy);
        } else {
            try {
                anyTracked |= catalog.trackingField(name).isMapped();
            } catch (SettingException e) {
                untrackable.put(name, e);
                return;
            }
            trySort(searcher, selection.tiebreaker(), DocumentSelection.TIEBREAKER, "Name a unique keyword or number.");
        }
    }

    private void trySort(ShardSearcher searcher, String field, String setting, String remedy) {
        try {
            searcher.sortValues(0, List.of(), List.of(field), 0);
        } catch (SettingException e) {
            String index = searcher.index().name();
            problems.add(setting, index + " cannot be sorted by " + field + ". " + remedy + " " + e.reason());
        }
    }

    private void note(Runnable check) {
        try {
            check.run();
        } catch (SettingException e) {
            problems.add(e.setting(), e.reason());
        } catch (UnavailableException | RedefinedException e) {
            anyTracked = true;
            LOG.warn("A check of the settings had no answer, and a task will wait for one: {}", e.getMessage());
        }
    }
}
