package dev.millrace.acceptance;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Database;
import java.util.Map;

/** What a pipeline has cost its servers. */
final class Costs {
    private static final String READ_IN_MYSQL = "SELECT COALESCE(SUM(variable_value), 0) FROM"
            + " performance_schema.status_by_user WHERE user = '%s' AND variable_name LIKE 'Handler_read%%'";

    /** MariaDB has its performance schema off, so this counts the rows that any user has read from tables. */
    private static final String READ_IN_MARIADB =
            "SELECT variable_value FROM information_schema.GLOBAL_STATUS WHERE variable_name = 'ROWS_READ'";

    private Costs() {}

    /** Returns the documents {@code written} to its indices, and the rows {@code read} for its source. */
    static Map<String, Long> soFar(Pipeline pipeline) {
        JsonNode indexing = pipeline.stack()
                .search()
                .request("GET", "/" + pipeline.name() + ".*/_stats/indexing")
                .at("/_all/primaries/indexing");
        Database database = pipeline.stack().database();
        String read = database.kind().isMariaDb() ? READ_IN_MARIADB : READ_IN_MYSQL.formatted(Database.USER);
        return Map.of(
                "written",
                indexing.path("index_total").asLong()
                        + indexing.path("delete_total").asLong(),
                "read",
                (long) Double.parseDouble(database.value(read)));
    }
}
