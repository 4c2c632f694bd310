package dev.millrace.chaos;

import dev.millrace.testbed.Database;
import java.util.List;

/** The source's address leads for a while to a new server that has none of the rows. The writers stay on the primary. */
record EmptyServer(Strike strike) {
    /** The sink holds a sweep only if it would delete over 100 documents, so the smaller tables stay absent. */
    private static final List<String> LARGE_TABLES = List.of("accounts", "entries");

    void run() {
        Databases databases = strike.databases();
        Database empty = databases.startEmpty();
        if (strike.random().nextBoolean()) {
            strike.timeline().note("  the new server has " + LARGE_TABLES + ", without rows");
            createTables(databases.primary(), empty);
        }
        databases.address().redirect(empty.port());
        strike.awaitTrouble(Ledger.COUNTERS, "missing");
        // Any sweep gets the time to do its harm.
        strike.pass(4, 12);
        databases.address().redirect(databases.primary().port());
        databases.retire(empty);
    }

    private void createTables(Database primary, Database empty) {
        String schema = strike.setup().name();
        empty.run("CREATE DATABASE " + schema + " CHARACTER SET utf8mb4");
        for (String table : LARGE_TABLES) {
            List<String> shown =
                    primary.query("SHOW CREATE TABLE " + schema + "." + table).get(0);
            empty.run("USE " + schema + ";\n" + shown.get(1));
        }
    }
}
