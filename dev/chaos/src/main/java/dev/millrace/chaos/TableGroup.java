package dev.millrace.chaos;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import java.util.List;
import java.util.Map;

/** Tables or documents beside the ledger and the shop, with all that the campaign must know to fill and check them. */
interface TableGroup {
    /** What its indices should hold, by their names. Nothing may write meanwhile. */
    Map<String, Documents> expected(Database database);

    /** Those of its indices that hold a document for each of the {@link LastingRows}. */
    List<String> watchedIndices();

    /** A value is appended to the list that the setting may have already. */
    default Map<String, String> sourceSettings() {
        return Map.of();
    }
}
