package dev.millrace.chaos;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Tables whose rows are seldom written twice, so that no later write hides a lost one. Every value is a ticket, a number
 * that only rises. One thread draws the changes.
 */
final class Ledger {
    static final String DOCUMENT = "doc_accounts";
    static final String COUNTERS = "counters";
    static final int COUNTER_ROWS = 20;
    /** Its rows never come back, so only a sweep can remove their documents. */
    static final String TRUNCATION = "TRUNCATE recent";

    /** The binlog does not say which rows these change, so they cost a pass over all tables, in which few rows differ. */
    static final String STATEMENT_CHANGES = """
            SET binlog_format = STATEMENT;
            BEGIN;
            DELETE FROM accounts WHERE id > 0 ORDER BY id LIMIT 1;
            UPDATE accounts SET mark = mark + 3 WHERE id > 0 ORDER BY id LIMIT 1;
            COMMIT""";

    private static final int FIRST_ACCOUNTS = 280;
    private static final String EXPECTED = """
            SELECT a.id, CONCAT('{"id":', a.id, ',"mark":', a.mark, ',"amounts":[', IFNULL((
              SELECT GROUP_CONCAT(e.amount ORDER BY e.id) FROM entries e WHERE e.account = a.id), ''), ']}')
            FROM accounts a
            """;

    private final Random random;
    private volatile int ticket = 2 * FIRST_ACCOUNTS;
    private int accounts = FIRST_ACCOUNTS;

    Ledger(Random random) {
        this.random = random;
    }

    static String tables() {
        return """
                CREATE TABLE accounts (id INT PRIMARY KEY, mark INT NOT NULL);
                CREATE TABLE entries (id INT PRIMARY KEY, account INT NOT NULL, amount INT NOT NULL,
                  FOREIGN KEY (account) REFERENCES accounts (id) ON DELETE CASCADE ON UPDATE CASCADE);
                CREATE TABLE recent (id INT PRIMARY KEY);
                CREATE TABLE counters (id INT PRIMARY KEY, n INT NOT NULL);
                INSERT INTO accounts VALUES %s;
                INSERT INTO recent SELECT id FROM accounts WHERE id <= 20;
                INSERT INTO counters SELECT id, 0 FROM accounts WHERE id <= %d;
                %s
                INSERT INTO entries SELECT id, id, 0 FROM accounts;
                """.formatted(
                        IntStream.rangeClosed(1, FIRST_ACCOUNTS)
                                .mapToObj(id -> "(" + id + ", 0)")
                                .collect(Collectors.joining(", ")),
                        COUNTER_ROWS,
                        LastingRows.insert("accounts", "0"));
    }

    static Map<String, String> settings(String schema) {
        String document = "documents." + DOCUMENT;
        return Map.of(
                document + ".table",
                schema + ".accounts",
                document + ".embed.amounts.table",
                schema + ".entries",
                document + ".embed.amounts.on",
                "id = account",
                document + ".embed.amounts.values",
                "amount");
    }

    static Documents expected(Database database, String schema) {
        return Documents.selected(database, "USE " + schema + ";\n" + EXPECTED);
    }

    /** The highest ticket that a change may hold. */
    int ticket() {
        return ticket;
    }

    /** A transaction that raises a counter too. */
    synchronized String next() {
        ticket++;
        String change =
                switch (random.nextInt(12)) {
                    case 0, 1, 2 ->
                        "INSERT INTO accounts VALUES (%1$d, $t); INSERT INTO entries VALUES ($t, %1$d, $t)"
                                .formatted(++accounts);
                    case 3 -> "UPDATE accounts SET mark = $t WHERE id = " + accountToUpdate();
                    case 4 -> "DELETE FROM accounts WHERE id = " + account();
                    case 5 -> "UPDATE accounts SET id = " + ++accounts + " WHERE id = " + account();
                    case 6, 7 -> "INSERT IGNORE INTO entries VALUES ($t, " + account() + ", $t)";
                    case 8 -> "UPDATE entries SET amount = $t WHERE account = " + accountToUpdate();
                    case 9 -> "UPDATE IGNORE entries SET account = " + account() + " WHERE account = " + account();
                    case 10 -> "DELETE FROM entries WHERE account = " + account();
                    default -> "INSERT INTO recent VALUES ($t)";
                };
        return "BEGIN; %s; UPDATE counters SET n = $t WHERE id = %d; COMMIT"
                .formatted(change, 1 + random.nextInt(COUNTER_ROWS))
                .replace("$t", String.valueOf(ticket));
    }

    private int accountToUpdate() {
        return random.nextInt(4) == 0 ? LastingRows.idToUpdate(random) : account();
    }

    /** Often a young one, so that a row's birth and end fall within one fault. */
    private int account() {
        return accounts - random.nextInt(random.nextBoolean() ? 20 : accounts);
    }
}
