package dev.millrace.chaos;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Tables;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The source's user loses SELECT on one table, which the catalog then hides just as it does a dropped one. */
record RevokedGrant(Strike strike) {
    /** None of these cascades into another table, since the source must stop if it cannot read one that does. */
    private static final List<String> VICTIMS = List.of("entries", "entries", "counters", "customers", "tags");

    /** The random SQL drops and creates these, so the server may not list them now. */
    private static final List<String> FLEETING = List.of("a", "b", "swap", "_a_gho", "_b_gho", "_a_del", "_b_del");

    void run() {
        String victim = VICTIMS.get(strike.random().nextInt(VICTIMS.size()));
        strike.timeline().note("  the source may no longer read " + victim);
        grantEachTable();
        administer("REVOKE SELECT ON *.* FROM $user; REVOKE SELECT ON " + victim + " FROM $user");
        // A session keeps the global privileges with which it began.
        strike.databases().address().cut();
        // Each of these makes the source look for the table.
        strike.workload().submit("ALTER TABLE " + victim + " COMMENT 'hidden'");
        strike.workload().submit(Ledger.STATEMENT_CHANGES);
        strike.awaitTrouble(victim, "hidden");
        strike.pass(2, 8);
        administer("GRANT SELECT ON " + victim + " TO $user; GRANT SELECT ON *.* TO $user");
    }

    /** A grant on a table that does not exist must include CREATE, which is taken back at once. */
    private void grantEachTable() {
        Set<String> tables = new TreeSet<>(FLEETING);
        tables.addAll(Tables.in(strike.databases().primary(), strike.setup().name()));
        administer(tables.stream()
                .map(table ->
                        "GRANT SELECT, CREATE ON %1$s TO $user; REVOKE CREATE ON %1$s FROM $user".formatted(table))
                .collect(Collectors.joining(";\n")));
    }

    /** Accounts are each server's own, so the replica must not hear of this. */
    private void administer(String script) {
        strike.workload().run("SET sql_log_bin = 0;\n" + script.replace("$user", Database.USER));
    }
}
