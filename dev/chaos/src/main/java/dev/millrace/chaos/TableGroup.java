package dev.millrace.chaos;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Search;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** Tables or documents beside the ledger and the shop, with all that the campaign must know to fill and check them. */
interface TableGroup {
    /** What its indices should hold, by their names. Nothing may write meanwhile. */
    Map<String, Documents> expected(Database database);

    /** Those of its indices that hold a document for each of the {@link LastingRows}. */
    List<String> watchedIndices();

    /** The topics that feed those indices. */
    default List<String> watchedTopics() {
        return watchedIndices();
    }

    /** Makes its tables, and any index that must be there before the sink starts. */
    default void create(Workload workload, Search search) {}

    /** A script of row changes, if it has tables of its own. */
    default Optional<String> change(Random random) {
        return Optional.empty();
    }

    /** A value is appended to the list that the setting may have already. */
    default Map<String, String> sourceSettings() {
        return Map.of();
    }

    /** The same for the sink. */
    default Map<String, String> sinkSettings() {
        return Map.of();
    }
}
